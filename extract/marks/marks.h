/*
 * Makes the tree say what a reader sees. It marks what is hidden and what is furniture, and
 * recognises code, formulas, tabs, notes, and the tables and lists that are written as other
 * things.
 */
#pragma once

#include "extract/html/tree.h"

struct marks {
	int64_t hidden_chars;
	bool was_all_hidden; /* or nearly so, and was therefore kept */
	bool has_embeds;
};

/* Sets the nodes' flags, and takes invisible characters out of the text that remains. */
struct marks marks_apply(struct tree *tree, bool is_whole_page);

/* Makes text of a piece of furniture, which a selector has asked for. False if it is hidden. */
bool marks_reveal(struct tree *tree, struct node *furniture);
