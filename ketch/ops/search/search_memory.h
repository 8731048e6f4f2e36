/* What search keeps between runs: each provider's answers, and when it may be asked again. */
#pragma once

#include "ketch/ops/api/api.h"

/* Unless `even_if_stale`, only within config search_cache_ttl. */
bool search_recall(const struct config *config, const struct api_call *call,
		   const struct query *query, bool even_if_stale, struct answer *answer);
void search_remember(const struct config *config, const struct api_call *call,
		     const struct query *query, const struct answer *answer);

bool search_is_resting(const struct config *config, const struct api_call *call);

/* For that long, or for five minutes given -1. */
void search_let_rest(const struct config *config, const struct api_call *call, int64_t rest_ms);

/* Around a request: these keep the gap that a provider asks for, from one run to the next. */
MUST_CHECK bool search_await_turn(const struct config *config, const struct api_call *call,
				  struct error *err);
void search_end_turn(const struct config *config, const struct api_call *call);
