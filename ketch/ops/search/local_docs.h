/* The docs backend "local": a search of the cached pages, which uses no network. */
#pragma once

#include "ketch/ops/search/docs.h"

/* Stops at the limit, or past the budget. A library that has no cached page is ERROR_NOT_FOUND. */
MUST_CHECK bool local_docs_search(struct client *client, const struct docs_request *query,
				  int64_t limit, struct findings *findings, struct error *err);
