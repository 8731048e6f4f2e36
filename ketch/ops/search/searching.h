/* Asks the providers of one search, in turn or all at once, and keeps what came of each. */
#pragma once

#include "ketch/ops/search/engine.h"
#include "ketch/ops/search/search.h"

struct attempt {
	struct answer answer;
	struct error error;
	struct engine_notes notes;
	enum { UNANSWERED, RESTING, ANSWERED, RECALLED } state; /* the last two have an answer */
};

struct searching {
	struct client *client;
	struct query query;
	enum cache_use cache_use;
	struct provider_order order;
	struct attempt *attempts;    /* one for each of the order */
	struct attempt *chosen;	     /* whose answer counts, unless they are fused */
	struct attempt *last_resort; /* the first whose page gave only its text */
	struct approval approval;
	char *last_failure; /* for the person, in words of our own */
	int64_t person_ms;  /* spent on them, which the limits of a chain leave out */
};

void searching_release(struct searching *searching);
DEFINE_AUTO_RELEASE(searching)

/* Fills the attempts of an order that is not empty. That no provider answers is no failure here. */
MUST_CHECK bool searching_ask(struct searching *searching, const struct search_request *request,
			      bool is_chain, struct error *err);
