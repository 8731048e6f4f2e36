/* The docs backend "search": a web search, a few pages of the best site, and their best sections.
 */
#pragma once

#include "ketch/ops/search/docs.h"

/* A library is a host to keep to, or else words to add to the query. */
MUST_CHECK bool web_docs_search(struct client *client, const struct docs_request *query,
				int64_t limit, struct findings *findings, struct error *err);
