/* All that a crawl knows of its own progress. Whatever looks for a URL may wait, as in frontier.h.
 */
#pragma once

#include "ketch/crawl/frontier.h"
#include "ketch/crawl/scope.h"

struct ledger {
	struct frontier frontier;
	struct scope scope;
	char *home; /* the origin that the seed led to, once that is known */
	char *last_read;
	int run; /* how often the crawl has been resumed */

	int64_t debts_incurred; /* in this run */
	int64_t lacking_links;	/* pages that were read without their links */
	int64_t passed_over;	/* URLs that were skipped on sight, and have a limit of their own */
	bool is_seeded;
	bool is_full;	     /* a URL that was to be visited had to be left out */
	bool has_lost_count; /* of those that were not */
};

/* `memory_max` is as in struct frontier. */
void ledger_init(struct ledger *ledger, int max_depth, int64_t memory_max);
void ledger_release(struct ledger *ledger);
DEFINE_AUTO_RELEASE(ledger)

/* For one whose frontier lasts: takes up what was saved, and saves all changes so far. */
MUST_CHECK bool ledger_resume(struct ledger *ledger, struct error *err);
MUST_CHECK bool ledger_save(struct ledger *ledger, struct error *err);

/* Queues a URL, or shortens its trail. Returns its place, or NULL if there is no room. */
struct place *ledger_find(struct ledger *ledger, const char *url, struct trail trail);

/* Notes a URL that is not to be visited, unless it is known. */
void ledger_pass_over(struct ledger *ledger, const char *url, struct trail trail, enum fate fate);

/* `fingerprint` may be NULL. */
void ledger_finish(struct ledger *ledger, struct place *place, enum fate fate,
		   const char *fingerprint);

/* Queues a place that was skipped on sight, by the trail on which it may be visited. */
void ledger_adopt(struct ledger *ledger, struct place *place, struct trail trail);

void ledger_set_debt(struct ledger *ledger, struct place *place, enum link_debt debt);

void ledger_move_home(struct ledger *ledger, const struct url *url);
/* One that a seed has led to, as in scope.h. */
void ledger_add_root(struct ledger *ledger, const char *root);
/* Forgets every URL. */
void ledger_start_again(struct ledger *ledger);

static inline int64_t ledger_pages(const struct ledger *ledger)
{
	const int64_t *counts = ledger->frontier.counts;

	return counts[FATE_NEW] + counts[FATE_CHANGED] + counts[FATE_UNCHANGED];
}

/* Those that the crawl still means to visit. */
static inline int64_t ledger_queued(const struct ledger *ledger)
{
	return ledger->frontier.counts[FATE_QUEUED] + ledger->frontier.counts[FATE_VISITING];
}
