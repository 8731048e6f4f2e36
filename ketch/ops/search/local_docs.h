/* The docs backend "local": a search of the cached pages, which uses no network. */
#pragma once

#include "ketch/ops/search/findings.h"

struct local_query {
	const char *text;
	const char *library; /* a tag, a host or the start of a URL; NULL for all pages */
	int64_t limit;
	int64_t max_bytes; /* no result is added once the snippets pass this */
	bool trim;
	bool names_hosts; /* the caller could have typed any cached page's URL */
};

/* A library that has no cached page is ERROR_NOT_FOUND. */
MUST_CHECK bool local_docs_search(struct client *client, const struct local_query *query,
				  struct findings *findings, struct error *err);
