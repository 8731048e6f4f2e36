/* Marks what is hidden and what is furniture, and recognises code, formulas and tabs. */
#pragma once

#include "extract/marks/hints.h"

struct marks {
	int64_t hidden_chars;
	bool was_all_hidden; /* and was therefore kept */
	bool has_embeds;
};

/* Sets the nodes' flags, and takes invisible characters out of the text that remains. */
struct marks marks_apply(struct tree *tree, bool is_whole_page);

/* Makes text of a piece of furniture, which a selector has asked for. False if it is hidden. */
bool marks_reveal(struct tree *tree, struct node *furniture);

/* The rest is shared by the files of this folder. */

bool is_furniture(const struct node *element, unsigned hints, bool in_code);

/* Flags a table that lays code out beside its line numbers, and the numbers. */
void mark_code_table(struct node *table, const struct sheet *sheet);

/* Whether a hidden element is a collapsed section or an inactive tab, which a click would show. */
bool is_folded(const struct node *element, unsigned hints, const struct span_map *controlled_ids);

/* Moves the name of each tab into its panel. */
void label_tab_panels(struct tree *tree, struct node *tab_list, const struct sheet *sheet);
