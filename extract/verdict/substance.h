/* How much a page says in its selected content, less its menus, margins and labels. */
#pragma once

#include "extract/html/tree.h"

/* All in letters, as content selection counts them. */
struct substance {
	size_t letters; /* outside links */
	size_t linked;
	size_t longest_block;
	struct span longest_text;
};

struct substance substance_of(const struct tree *tree);

/* Whether a node lies in a menu, banner, sidebar, pop-up or other clutter, or outside <main>. */
bool is_in_margin(const struct tree *tree, const struct node *node);
