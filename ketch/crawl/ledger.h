/*
 * All that a crawl knows of its own progress. Each change can also go to a journal, as one line of
 * words, and replaying those lines restores the ledger.
 */
#pragma once

#include "base/strset.h"
#include "ketch/crawl/frontier.h"
#include "ketch/crawl/scope.h"

/* The first three are those of enum novelty. */
enum outcome {
	OUTCOME_NEW,
	OUTCOME_CHANGED,
	OUTCOME_UNCHANGED,
	OUTCOME_FAILED,
	OUTCOME_SKIPPED, /* by robots.txt, as a trap, or for its type */
	OUTCOME_UNCOUNTED,
};

/* Indexed by enum outcome, and ended by NULL. */
extern const char *const outcome_names[];

struct ledger {
	struct frontier frontier;
	struct scope scope;
	char *home;		    /* the origin that the seed led to, once that is known */
	struct strset fingerprints; /* of the pages delivered, to tell duplicates by */
	int64_t counts[OUTCOME_UNCOUNTED + 1];
	bool is_seeded;
	bool is_full; /* a URL had to be left out */

	bool keeps_journal;
	struct buf unsaved; /* lines that the keeper of the journal is yet to write */
};

void ledger_release(struct ledger *ledger);

/* Queues a URL, or shortens its trail. Returns its place, or NULL if there is no room. */
struct place *ledger_find(struct ledger *ledger, const char *url, struct trail trail);

/* `fingerprints` may be NULL. */
void ledger_finish(struct ledger *ledger, struct place *place, enum outcome outcome,
		   const struct strlist *fingerprints);

void ledger_move_home(struct ledger *ledger, const struct url *url);
void ledger_mark_seeded(struct ledger *ledger);

/* False for a line that this release did not write. */
MUST_CHECK bool ledger_replay(struct ledger *ledger, struct span line);

static inline int64_t ledger_pages(const struct ledger *ledger)
{
	return ledger->counts[OUTCOME_NEW] + ledger->counts[OUTCOME_CHANGED] +
	       ledger->counts[OUTCOME_UNCHANGED];
}
