#include "ketch/crawl/replay.h"

#include "ketch/crawl/rows.h"

static bool replay_found(struct ledger *ledger, const char *url, struct span rest)
{
	struct trail trail = { 0 };
	int lead;

	/* No trail is longer than the pages on it are many. */
	if (!words_take_name(&rest, lead_names, &lead) ||
	    !words_take_number(&rest, ledger->frontier.count + 1, &trail.depth) ||
	    !words_take_number(&rest, INT32_MAX - 1, &trail.streak))
		return false;
	trail.lead = (enum lead)lead;
	return ledger_find(ledger, url, trail) != NULL;
}

static bool replay_done(struct ledger *ledger, const char *url, struct span rest)
{
	/* The fates from FATE_NEW to FATE_FAILED, and two that stand for all the others. */
	static const char *const outcomes[] = { "new",	   "changed",	"unchanged", "errors",
						"skipped", "uncounted", NULL };
	struct place *place = frontier_find(&ledger->frontier, url);
	int outcome;

	if (!place || !words_take_name(&rest, outcomes, &outcome))
		return false;

	enum fate fate = (enum fate)(FATE_NEW + outcome);

	if (fate > FATE_FAILED)
		fate = place->trail.lead == LEAD_SITEMAP_FILE ? FATE_SITEMAP_READ : FATE_UNRECORDED;
	ledger_finish(ledger, place, fate, NULL);
	while (rest.len) {
		AUTO_FREE char *fingerprint = span_dup(span_cut(&rest, ' '));

		frontier_keep_fingerprint(&ledger->frontier, fingerprint);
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

bool replay_line(struct ledger *ledger, struct span line)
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
	ledger->is_seeded = true;
	return true;
}
