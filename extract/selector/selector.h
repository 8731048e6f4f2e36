/* CSS selectors. */
#pragma once

#include "base/error.h"
#include "extract/html/tree.h"

struct node_list {
	struct node **nodes;
	size_t count, capacity;
};

void node_list_release(struct node_list *list);
DEFINE_AUTO_RELEASE(node_list)

/*
 * Adds the elements that match, in document order, from `root` and all inside it; nothing outside
 * is looked at. A NULL root only checks the selector. A bad one is ERROR_VALIDATION.
 */
MUST_CHECK bool selector_match(const char *selector, struct node *root, struct node_list *matches,
			       struct error *err);
