/* Patterns that a model can supply are compiled and run only in a parser. */
#pragma once

#include "ipc/match.h"

/* A bad pattern is ERROR_VALIDATION. The caller releases the reply. */
MUST_CHECK bool matching_try(const struct strlist *patterns, const struct buf *lines,
			     struct match_reply *reply, struct error *err);

/* Only compiles one that is to be looked for in pages. */
MUST_CHECK bool matching_check(const char *pattern, struct error *err);

/* The first line that holds the pattern, from 0. -1 if none does, or if that cannot be told. */
int64_t matching_find_line(const char *pattern, struct span lines);
