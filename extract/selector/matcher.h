/*
 * A selector is evaluated as it is read, on all elements at once: each part costs one pass over
 * them, and nothing backtracks. A set is an array of a bool for each element, in document order.
 */
#pragma once

#include "extract/selector/selector.h"

#define NO_ELEMENT UINT32_MAX

struct element {
	struct node *node;
	uint32_t parent, previous; /* positions, or NO_ELEMENT */
};

struct matcher {
	const char *at;	     /* what is left of the selector */
	const char *problem; /* the first fault in it, and its fix */
	const char *problem_at;
	int depth;
	struct element *elements;
	size_t count, capacity;
};

/* Notes a fault at the present place. Always false. */
bool matcher_fail(struct matcher *m, const char *problem);

/* Passes over white space, and says whether there was any. */
bool matcher_skip_space(struct matcher *m);
bool matcher_take(struct matcher *m, const char *token);

/* Reads an identifier, with its escapes decoded. False if there is none. */
bool matcher_read_name(struct matcher *m, struct buf *name);

/* Each reads one construct, and clears in `set` the elements that do not match it. */
bool match_list(struct matcher *m, bool *set, bool relative);
bool match_pseudo_class(struct matcher *m, bool *set);

/* An owned set with every element in it. */
bool *matcher_full_set(const struct matcher *m);
