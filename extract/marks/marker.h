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
bool is_tex_script(const struct node *node);

/* Whether it is an icon's element that was never closed, and so holds what follows the icon. */
bool is_unclosed_icon(const struct node *element);

/* Gives words to the icons of a cell that shows nothing else. */
void label_icons(struct marker *marker, struct node *cell);

/* Whether its classes make code of it, though it is no pre. */
bool is_listing(const struct node *element, uint64_t hints);

/* Whether it is code that nests lists between its brackets, as viewers of JSON do. */
bool is_tree_view(const struct node *code);

/* After its children are marked: tidies a block of code, and marks the caption above it. */
void mark_listing(struct marker *marker, struct node *block, uint64_t hints);

/* Flags a table that lays code out beside its line numbers, and the numbers. */
void mark_code_table(struct node *table, const struct sheet *sheet);

/* Whether a hidden element is a collapsed section or an inactive tab, which a click would show. */
bool is_folded(const struct node *element, uint64_t hints, const struct span_map *controlled_ids);
bool is_named_like_overlay(const struct node *element);

/* Moves the name of each tab into its panel. */
void label_tab_panels(struct marker *marker, struct node *tab_list);

/* The same for a box that starts with a switch, whose classes are all that says that it has tabs.
 */
void label_switched_panels(struct marker *marker, struct node *box);

/* Takes a button that was passed over as furniture for text after all, unless it is hidden. */
void mark_button_as_text(struct marker *marker, struct node *button);

/* The kind of note that a word such as "danger" names, if any. */
enum alert alert_named(struct span word);
void mark_alert(struct node *element);

/* Puts streamed sections and the children of shadow hosts where a browser shows them. */
void assemble(struct marker *marker);
bool is_to_be_assembled(const struct node *template);

/* Before its children are marked: makes plain HTML of an element that stands in for some. */
void replace_stand_in(struct tree *tree, struct node *element, uint64_t hints);
void replace_confluence_element(struct tree *tree, struct node *element);
void read_drawn_formula(struct tree *tree, struct node *drawing);
void build_table_from_grid(struct tree *tree, struct node *grid);

/* Shows a copy of the text in place of what the element holds. */
void replace_children(struct tree *tree, struct node *element, struct span text);

/* The character that a number such as "1F600" names, or 0. */
uint32_t code_point_in_hex(struct span hex);

/* After: each makes plain HTML of what is left on show. */
void build_table_from_roles(struct marker *marker, struct node *element);
bool is_flat_list(const struct node *element);
void nest_flat_lists(struct tree *tree, struct node *parent);
void unlist_sections(struct node *list, uint64_t hints);
void lift_heading_from_table(struct node *table);

/* What floats to the right of a heading comes before it in the markup, and is read after it. */
void put_aside_after_heading(const struct marker *marker, struct node *parent);

/* In a service's manual, a button names a request by its method, or a reply by its status. */
bool names_request_or_reply(const struct node *button);

/* Makes one line of such a button, whose boxes stand side by side. */
void join_entry_line(struct node *button);
