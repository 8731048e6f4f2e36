/* Puts what a fetcher reports into words, and says whether it may pass. */
#pragma once

#include "ketch/ops/net/hop.h"

/* Succeeds for any HTTP status. */
MUST_CHECK bool outcome_check(const struct client *client, const struct hop_request *request,
			      const struct fetch_request *sent, const struct fetch_reply *reply,
			      struct error *err);
