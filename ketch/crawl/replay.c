#include "ketch/crawl/replay.h"

#include "base/alloc.h"
#include "base/uri.h"
#include "ketch/crawl/rows.h"

static bool take_fate(struct span *rest, const struct place *place, int *fate)
{
	/* Release 1.0 wrote these two for every reason. */
	static const char *const reasonless[] = { "skipped", "uncounted", NULL };
	struct span again = *rest;

	if (words_take_name(rest, fate_names, fate))
		return *fate > FATE_VISITING;
	if (!place || !words_take_name(&again, reasonless, fate))
		return false;
	*fate = place->trail.lead == LEAD_SITEMAP_FILE ? FATE_SITEMAP_READ : FATE_UNRECORDED;
	return true;
}

static bool take_trail(const struct replay *replay, struct span *rest, struct trail *trail)
{
	int lead;

	*trail = (struct trail){ .from = replay->from };
	if (!words_take_name(rest, lead_names, &lead))
		return false;
	trail->lead = (enum lead)lead;
	/* No trail is longer than the pages on it are many. */
	return words_take_number(rest, replay->ledger->frontier.count + 1, &trail->depth) &&
	       words_take_number(rest, INT32_MAX - 1, &trail->streak);
}

static bool replay_found(const struct replay *replay, const char *url, struct span rest)
{
	struct ledger *ledger = replay->ledger;
	struct trail trail;
	int fate;

	if (!take_trail(replay, &rest, &trail))
		return false;
	if (!rest.len)
		return ledger_find(ledger, url, trail) != NULL;
	if (!take_fate(&rest, NULL, &fate))
		return false;
	ledger_pass_over(ledger, url, trail, (enum fate)fate);
	return true;
}

static bool replay_done(struct ledger *ledger, struct place *place, struct span rest)
{
	int fate;

	if (!take_fate(&rest, place, &fate))
		return false;
	ledger_finish(ledger, place, (enum fate)fate, NULL);
	while (rest.len) {
		AUTO_FREE char *fingerprint = span_dup(span_cut(&rest, ' '));

		frontier_keep_fingerprint(&ledger->frontier, fingerprint);
	}
	return true;
}

static bool replay_failed(struct ledger *ledger, struct place *place, struct span rest)
{
	AUTO(buf) struct buf message = { 0 };
	int kind;

	if (!words_take_number(&rest, ERROR_CANCELLED, &kind))
		return false;
	uri_add_unescaped(&message, rest);
	frontier_set_failure(
		&ledger->frontier, place,
		&(struct error){ (enum error_kind)kind, (char *)buf_string(&message) });
	return true;
}

static void set_from(struct replay *replay, struct place *place)
{
	AUTO(place_hold) struct place *old = replay->from;

	replay->from = place_hold(place);
}

void replay_release(struct replay *replay)
{
	set_from(replay, NULL);
}

static bool replay_change(struct replay *replay, struct span verb, struct place *place,
			  struct span rest)
{
	struct ledger *ledger = replay->ledger;
	struct trail trail;
	int debt;

	if (span_equals(verb, "done"))
		return replay_done(ledger, place, rest);
	if (span_equals(verb, "failed"))
		return replay_failed(ledger, place, rest);
	if (span_equals(verb, "again"))
		frontier_move(&ledger->frontier, place, FATE_QUEUED);
	else if (span_equals(verb, "adopted") && take_trail(replay, &rest, &trail))
		ledger_adopt(ledger, place, trail);
	else if (span_equals(verb, "from"))
		set_from(replay, place);
	else if (span_equals(verb, "owes") && words_take_name(&rest, debt_names, &debt))
		ledger_set_debt(ledger, place, (enum link_debt)debt);
	else
		return false;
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

bool replay_line(struct replay *replay, struct span line)
{
	struct ledger *ledger = replay->ledger;
	struct span verb = span_cut(&line, ' ');
	AUTO_FREE char *subject = span_dup(span_cut(&line, ' '));

	if (span_equals(verb, "found"))
		return replay_found(replay, subject, line);
	if (span_equals(verb, "home"))
		return replay_home(ledger, subject);
	if (*subject) {
		struct place *place = frontier_find(&ledger->frontier, subject);

		return place && replay_change(replay, verb, place, line);
	}
	set_from(replay, span_equals(verb, "afresh") ? NULL : replay->from);
	if (span_equals(verb, "seeded"))
		ledger->is_seeded = true;
	else if (span_equals(verb, "afresh"))
		ledger_start_again(ledger);
	else if (span_equals(verb, "full"))
		ledger->is_full = true;
	else if (span_equals(verb, "from"))
		set_from(replay, NULL);
	else
		return false;
	return true;
}
