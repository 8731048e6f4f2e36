/* Code search results. */
#pragma once

#include "ketch/providers/cells.h"
#include "ketch/providers/provider.h"

struct match {
	const char *repo, *path, *language, *url;
	struct span snippet;
	int64_t line;  /* from 1; 0 if unknown */
	int64_t stars; /* 0 if unknown */
};

/* Adds a result, unless its URL is not http(s) or it is from another repository than was named. */
void matches_add(struct exchange *exchange, const char *source, const struct match *match);

/* Whether a word of the query starts with a qualifier such as "fork:", in any case. */
bool query_has_qualifier(const char *query, const char *qualifier);

/* Fails with ERROR_NOT_FOUND. */
bool fail_for_unknown_repo(const struct exchange *exchange, const char *others, struct error *err);
