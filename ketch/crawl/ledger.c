#include "ketch/crawl/ledger.h"

#include "base/alloc.h"

const char *const outcome_names[] = { "new",	 "changed",   "unchanged", "errors",
				      "skipped", "uncounted", NULL };

void ledger_release(struct ledger *ledger)
{
	frontier_release(&ledger->frontier);
	scope_release(&ledger->scope);
	free(TAKE(ledger->home));
	strset_release(&ledger->fingerprints);
	buf_release(&ledger->unsaved);
}

struct place *ledger_find(struct ledger *ledger, const char *url, struct trail trail)
{
	struct place *place = frontier_find(&ledger->frontier, url);

	if (place && !frontier_shorten(&ledger->frontier, place, trail))
		return place;
	place = place ?: frontier_add(&ledger->frontier, url, trail);
	ledger->is_full |= !place;
	if (place && ledger->keeps_journal)
		buf_addf(&ledger->unsaved, "found %s %s %d %d\n", url, lead_names[trail.lead],
			 trail.depth, trail.streak);
	return place;
}

void ledger_finish(struct ledger *ledger, struct place *place, enum outcome outcome,
		   const struct strlist *fingerprints)
{
	frontier_finish(&ledger->frontier, place);
	ledger->counts[outcome]++;
	if (!ledger->keeps_journal)
		return;
	/* On the same line, or a page that was cut short could be taken for its own duplicate. */
	buf_addf(&ledger->unsaved, "done %s %s", place->url, outcome_names[outcome]);
	for (size_t i = 0; fingerprints && i < fingerprints->count; i++)
		buf_addf(&ledger->unsaved, " %s", fingerprints->items[i]);
	buf_add_char(&ledger->unsaved, '\n');
}

void ledger_move_home(struct ledger *ledger, const struct url *url)
{
	scope_move(&ledger->scope, url->host);
	free(ledger->home);
	ledger->home = xstrdup(url->origin);
	if (ledger->keeps_journal)
		buf_addf(&ledger->unsaved, "home %s\n", url->origin);
}

void ledger_mark_seeded(struct ledger *ledger)
{
	ledger->is_seeded = true;
	if (ledger->keeps_journal)
		buf_add_string(&ledger->unsaved, "seeded\n");
}

static bool take_name(struct span *rest, const char *const *names, int *index)
{
	struct span word = span_cut(rest, ' ');

	for (*index = 0; names[*index]; ++*index)
		if (span_equals(word, names[*index]))
			return true;
	return false;
}

static bool take_count(struct span *rest, int *count)
{
	int64_t number = -1;
	bool is_valid =
		span_to_int(span_cut(rest, ' '), &number) && number >= 0 && number < INT32_MAX;

	*count = (int)number;
	return is_valid;
}

static bool replay_found(struct ledger *ledger, const char *url, struct span rest)
{
	struct trail trail = { 0 };
	int lead;

	if (!take_name(&rest, lead_names, &lead) || !take_count(&rest, &trail.depth) ||
	    !take_count(&rest, &trail.streak))
		return false;
	trail.lead = (enum lead)lead;
	return ledger_find(ledger, url, trail) != NULL;
}

static bool replay_done(struct ledger *ledger, const char *url, struct span rest)
{
	struct place *place = frontier_find(&ledger->frontier, url);
	int outcome;

	if (!place || !take_name(&rest, outcome_names, &outcome))
		return false;
	ledger_finish(ledger, place, (enum outcome)outcome, NULL);
	while (rest.len) {
		AUTO_FREE char *fingerprint = span_dup(span_cut(&rest, ' '));

		strset_add(&ledger->fingerprints, fingerprint);
	}
	return true;
}

static bool replay_home(struct ledger *ledger, const char *origin)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	if (!url_parse(&url, origin, &ignored))
		return false;
	ledger_move_home(ledger, &url);
	return true;
}

bool ledger_replay(struct ledger *ledger, struct span line)
{
	struct span verb = span_cut(&line, ' ');
	AUTO_FREE char *subject = span_dup(span_cut(&line, ' '));

	if (span_equals(verb, "found"))
		return replay_found(ledger, subject, line);
	if (span_equals(verb, "done"))
		return replay_done(ledger, subject, line);
	if (span_equals(verb, "home"))
		return replay_home(ledger, subject);
	if (!span_equals(verb, "seeded"))
		return false;
	ledger_mark_seeded(ledger);
	return true;
}
