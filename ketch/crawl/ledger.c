#include "ketch/crawl/ledger.h"

#include "base/alloc.h"
#include "base/packed.h"
#include "ketch/crawl/paging.h"

/* In memory. frontier_room() multiplies them. */
#define URLS_MAX 1000000
#define URLS_MAX_BYTES (256 * MIB)
#define PASSED_OVER_MAX 250000

static void describe(const struct frontier *frontier, json_object *state)
{
	static_assert(offsetof(struct ledger, frontier) == 0, "a frontier stands for its ledger");
	const struct ledger *ledger = (const struct ledger *)frontier;

	json_put_optional(state, "home", ledger->home);
	json_put_optional(state, "last_read", ledger->last_read);
	json_put_int(state, "run", ledger->run);
	json_put_int(state, "lacking_links", ledger->lacking_links);
	json_put_int(state, "passed_over", ledger->passed_over);
	json_put_bool(state, "is_seeded", ledger->is_seeded);
	json_put_bool(state, "is_full", ledger->is_full);
	json_put_bool(state, "has_lost_count", ledger->has_lost_count);
}

void ledger_init(struct ledger *ledger, int max_depth, int64_t memory_max)
{
	*ledger = (struct ledger){ 0 };
	frontier_init(&ledger->frontier, max_depth);
	ledger->frontier.memory_max = memory_max;
	ledger->frontier.describe_owner = describe;
}

void ledger_release(struct ledger *ledger)
{
	frontier_release(&ledger->frontier);
	scope_release(&ledger->scope);
	free(TAKE(ledger->home));
	free(TAKE(ledger->last_read));
}

static void restore(struct ledger *ledger, json_object *state)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url home = { 0 };

	if (url_parse(&home, json_text(state, "home"), &ignored))
		ledger_move_home(ledger, &home);
	ledger->last_read = xstrdup_optional(json_as_string(json_member(state, "last_read")));
	ledger->run =
		MIN(MAX(json_object_get_int(json_member(state, "run")), 0), INT32_MAX - 1) + 1;
	ledger->lacking_links = json_object_get_int(json_member(state, "lacking_links"));
	ledger->passed_over = json_object_get_int(json_member(state, "passed_over"));
	ledger->is_seeded = json_object_get_boolean(json_member(state, "is_seeded"));
	ledger->is_full = json_object_get_boolean(json_member(state, "is_full"));
	ledger->has_lost_count = json_object_get_boolean(json_member(state, "has_lost_count"));
}

bool ledger_resume(struct ledger *ledger, struct error *err)
{
	AUTO(json) json_object *state = NULL;
	AUTO(buf) struct buf roots = { 0 };
	const char *root;

	if (!paging_resume(&ledger->frontier, &state, &roots, err))
		return false;
	if (state)
		restore(ledger, state);
	for (struct span rest = buf_span(&roots); packed_next(&rest, &root);)
		scope_add_root(&ledger->scope, root);
	return true;
}

bool ledger_save(struct ledger *ledger, struct error *err)
{
	return paging_save(&ledger->frontier, err);
}

/* Whether its links have been followed, or may be just now. */
static bool has_led_on(const struct place *place)
{
	return (place->fate >= FATE_VISITING && place->fate <= FATE_UNCHANGED) ||
	       place->fate == FATE_REDIRECT || place->fate == FATE_DUPLICATE;
}

static struct place *add(struct ledger *ledger, const char *url, struct trail trail)
{
	struct frontier *frontier = &ledger->frontier;

	if (frontier->failure.kind)
		return NULL;
	if (frontier->count - ledger->passed_over < URLS_MAX * frontier_room(frontier) &&
	    frontier->bytes <= URLS_MAX_BYTES * frontier_room(frontier))
		return frontier_add(frontier, url, trail);
	ledger->is_full = true;
	return NULL;
}

struct place *ledger_find(struct ledger *ledger, const char *url, struct trail trail)
{
	struct frontier *frontier = &ledger->frontier;

	frontier_hold_trail(&trail);

	struct place *place = frontier_find(frontier, url) ?: add(ledger, url, trail);

	if (place && trail.depth < place->trail.depth) {
		if (has_led_on(place) && !place->debt)
			ledger_set_debt(ledger, place, DEBT_SHORTER_TRAIL);
		frontier_set_trail(frontier, place, trail);
	}
	frontier_let_go_trail(frontier, &trail);
	return place;
}

void ledger_pass_over(struct ledger *ledger, const char *url, struct trail trail, enum fate fate)
{
	struct frontier *frontier = &ledger->frontier;

	if (frontier_find(frontier, url) || frontier->failure.kind)
		return;
	/* Whatever is passed over must leave room for the pages. */
	if (ledger->passed_over >= PASSED_OVER_MAX * frontier_room(frontier) ||
	    frontier->bytes > URLS_MAX_BYTES / 2 * frontier_room(frontier)) {
		ledger->has_lost_count = true;
		return;
	}
	frontier_move(frontier, frontier_add(frontier, url, trail), fate);
	ledger->passed_over++;
}

void ledger_finish(struct ledger *ledger, struct place *place, enum fate fate,
		   const char *fingerprint)
{
	frontier_move(&ledger->frontier, place, fate);
	if (fate < FATE_FAILED) {
		free(ledger->last_read);
		ledger->last_read = xstrdup(place->url);
	}
	/* Only now, or a page that was cut short could be taken for its own duplicate. */
	if (fingerprint)
		frontier_keep_fingerprint(&ledger->frontier, fingerprint);
}

void ledger_adopt(struct ledger *ledger, struct place *place, struct trail trail)
{
	frontier_set_trail(&ledger->frontier, place, trail);
	frontier_move(&ledger->frontier, place, FATE_QUEUED);
}

void ledger_set_debt(struct ledger *ledger, struct place *place, enum link_debt debt)
{
	if (debt == place->debt)
		return;
	ledger->debts_incurred += debt != DEBT_NONE;
	ledger->lacking_links += (debt == DEBT_UNREAD) - (place->debt == DEBT_UNREAD);
	place->debt = debt;
	place->debt_run = ledger->run;
	frontier_note_change(&ledger->frontier, place);
}

void ledger_move_home(struct ledger *ledger, const struct url *url)
{
	scope_move(&ledger->scope, url->host);
	free(ledger->home);
	ledger->home = xstrdup(url->origin);
}

void ledger_add_root(struct ledger *ledger, const char *root)
{
	scope_add_root(&ledger->scope, root);
	packed_add(&ledger->frontier.unsaved_notes, root);
}

void ledger_start_again(struct ledger *ledger)
{
	frontier_clear(&ledger->frontier);
	free(TAKE(ledger->home));
	free(TAKE(ledger->last_read));
	ledger->lacking_links = ledger->passed_over = 0;
	ledger->is_seeded = ledger->is_full = ledger->has_lost_count = false;
}
