/* How the origins that an operation has asked lately are faring. */
#pragma once

#include <sys/queue.h>

#include "base/common.h"

struct origin_state {
	char *origin;
	int64_t users;
	char *good_url;		 /* the last page that it gave */
	int64_t answered_at_ms;	 /* when it last gave any lasting answer for a page; 0 if never */
	bool is_known;		 /* it has sent a reply of some kind, so it exists */
	int64_t failing;	 /* requests that are between two tries */
	int64_t given_up;	 /* requests that ran out of tries since the last answer */
	int64_t limits_until_ms; /* it has turned a page away and then given it, so it limits us */
	bool is_probed;
	bool is_down; /* it was waited for in vain */
	LIST_ENTRY(origin_state) link;
};

/* All zeros is empty. */
struct origin_states {
	LIST_HEAD(, origin_state) list;
};

void origin_states_release(struct origin_states *origins);

/* The entry stays at least until origin_state_put(). */
struct origin_state *origin_state_get(struct origin_states *origins, const char *origin);
void origin_state_put(struct origin_state *state);
