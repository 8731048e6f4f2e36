/* How the origins that an operation has asked lately are faring. */
#pragma once

#include "base/common.h"
#include "ketch/policy/origin_list.h"

struct origin_state {
	struct origin_entry entry;
	int64_t users;
	char *good_url;		 /* the last page that it gave */
	int64_t answered_at_ms;	 /* when it last gave any lasting answer for a page; 0 if never */
	bool is_known;		 /* it has sent a reply of some kind, so it exists */
	int64_t failing;	 /* requests that are between two tries */
	int64_t given_up;	 /* requests that ran out of tries since the last answer */
	int64_t limits_until_ms; /* it has turned a page away and then given it, so it limits us */
	bool is_probed;
	bool is_down; /* it was waited for in vain */
};

/* The entry stays at least until origin_state_put(). */
struct origin_state *origin_state_get(struct origin_list *origins, const char *origin);
void origin_state_put(struct origin_state *state);
