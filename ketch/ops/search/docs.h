/* The library documentation operation. */
#pragma once

#include "ketch/ops/search/findings.h"

#define DOCS_DEFAULT_TOKENS 4000

struct docs_request {
	const char *backend; /* NULL for config docs_backend */
	const char *text;
	const char *library; /* NULL to take the best match for the text */
	bool resolve;	     /* only list the libraries that match */
	int64_t tokens;
	int64_t limit; /* 0 for config limit, or with a library for none */

	/* For the backend local, whose library is a tag, a host or the start of a URL. */
	const struct buf
		*keys; /* of the pages to search in its place, packed and sorted; or NULL */
	bool trim;
	bool names_hosts; /* the caller could have typed any cached page's URL */
};

MUST_CHECK bool docs_run(struct client *client, const struct docs_request *request,
			 struct findings *findings, struct error *err);
