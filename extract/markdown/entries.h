/* Where each term and its definition lie in the Markdown, which has no mark for their end. */
#pragma once

#include "extract/html/tree.h"

struct entry {
	const struct node *term;
	size_t start, end; /* counts of the lines before each; the end is 0 without a definition */
	size_t earlier;	   /* the `open` of when it began */
};

struct entries {
	struct entry *items;
	size_t count, capacity;
	size_t open; /* the last entry that waits for its end, plus one */
	size_t counted_bytes, counted_lines;
};
