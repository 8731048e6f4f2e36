/* The choices that a search of papers or repositories offers. Each list is ended by NULL. */
#pragma once

#include <stddef.h>

/* Places in those lists, from 1. */
enum { SORT_BEST_MATCH = 1, ORDER_ASCENDING = 2 };

static const char *const arxiv_fields[] = { "all", "title", "author", "abstract", NULL };
static const char *const arxiv_sorts[] = { "relevance", "submittedDate", "lastUpdatedDate", NULL };
static const char *const arxiv_orders[] = { "descending", "ascending", NULL };
static const char *const github_sorts[] = { "best-match",	  "stars", "forks", "updated",
					    "help-wanted-issues", NULL };
static const char *const github_orders[] = { "desc", "asc", NULL };
