/* What the files of this folder share. */
#pragma once

#include "extract/marks/hints.h"
#include "extract/marks/marks.h"

/* Nothing is moved to below this depth, so that the tree's depth keeps a bound. */
#define REARRANGE_MAX_DEPTH (HTML_MAX_DEPTH / 2)

struct marker {
	struct tree *tree;
	struct sheet sheet;
	struct span_map controlled_ids;
	struct buf scratch;
	bool typesets_math; /* a script would find formulas in any text */
	size_t depth;	    /* of the element whose children are being marked */
	size_t landmarks;   /* how many main elements have been met, and the page's only h1 */
	struct marks result;

	/* The elements with the most text that only a script shows, or only the lack of one. */
	struct largest {
		struct node *element;
		size_t size;
	} hidden, noscript;
};

static inline void note_size(struct largest *largest, struct node *element, size_t size)
{
	if (size > largest->size)
		*largest = (struct largest){ element, size };
}

uint64_t hints_of(const struct marker *marker, const struct node *element);

/* Characters on show, with a run of white space inside a piece of text as one. */
size_t count_chars(const struct node *node);

/* What is hidden inside the node has been counted already. */
void hide(struct marker *marker, struct node *node);
bool is_hidden(const struct marker *marker, const struct node *element, uint64_t hints);

/* Whether a pop-up's classes say that it is closed, as "consent--hidden" does. */
bool is_closed_pop_up(const struct node *element);

/* A page that shows next to nothing is read as it would look with its scripts run, or off. */
void rescue_empty_page(struct marker *marker);

bool is_furniture(const struct node *element, uint64_t hints, bool in_code);

/* Whether it is an icon's element that was never closed, and so holds what follows the icon. */
bool is_unclosed_icon(const struct node *element);

/* Gives words to the icons of a cell that shows nothing else. */
void label_icons(struct marker *marker, struct node *cell);

/* Flags a table that lays code out beside its line numbers, and the numbers. */
void mark_code_table(struct node *table, const struct sheet *sheet);

/* Whether a hidden element is a collapsed section or an inactive tab, which a click would show. */
bool is_folded(const struct node *element, uint64_t hints, const struct span_map *controlled_ids);
bool is_named_like_overlay(const struct node *element);

/* Moves the name of each tab into its panel. */
void label_tab_panels(struct tree *tree, struct node *tab_list, const struct sheet *sheet);

/* The kind of note that a word such as "danger" names, if any. */
enum alert alert_named(struct span word);
void mark_alert(struct node *element);

/* Puts streamed sections and the children of shadow hosts where a browser shows them. */
void assemble(struct marker *marker);

/* Before its children are marked: makes plain HTML of an element that stands in for some. */
void replace_stand_in(struct tree *tree, struct node *element, uint64_t hints);
void replace_confluence_element(struct tree *tree, struct node *element);

/* After: each makes plain HTML of what is left on show. */
void build_table_from_roles(struct marker *marker, struct node *element);
bool is_flat_list(const struct node *element);
void nest_flat_lists(struct tree *tree, struct node *parent);
