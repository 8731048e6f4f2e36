/*
 * The state of HTML's tree construction: the stack of open elements and the list of formatting
 * elements to reopen. Both are bounded, which keeps the cost of any token bounded.
 */
#pragma once

#include "extract/html/lexer.h"

struct builder {
	struct tree *tree;
	struct node *stack[HTML_MAX_DEPTH];
	size_t depth;
	uint16_t open_count[TAG_COUNT];
	uint32_t flattened_count[TAG_COUNT]; /* start tags past the depth limit, not yet ended */
	struct node *flattened_heading;	     /* one of them, which takes its text all the same */

	struct node *formatting[2 * HTML_MAX_DEPTH]; /* NULL is a marker */
	size_t formatting_count;
	size_t copy_budget; /* bytes left for copies of formatting elements */
};

static inline struct node *builder_current(const struct builder *builder)
{
	return builder->stack[builder->depth - 1];
}

/* Whether an element may hold nothing but parts of a table. */
static inline bool holds_only_table_parts(const struct node *node)
{
	return node->tag == TAG_TABLE ||
	       (node_is(node, IS_TABLE_PART) && !node_is(node, IS_MARKER));
}

/* Adds a node to stack[position]; what does not belong in a table goes before the table. */
void builder_place(struct builder *builder, size_t position, struct node *node);

/* False at the depth limit: the element stays empty, and its content follows it. */
bool builder_push(struct builder *builder, struct node *element);
void builder_pop_to(struct builder *builder, size_t depth);
void builder_remove(struct builder *builder, size_t position);

/* These return a position in the stack, or 0, the root's, for none. */
size_t builder_position(const struct builder *builder, const struct node *element);
size_t builder_find_in_scope(const struct builder *builder, enum tag tag);
size_t builder_find_in_table(const struct builder *builder, enum tag tag);

void formatting_add(struct builder *builder, struct node *element);

/* Opens copies of the formatting elements that a block's end closed early. */
void formatting_reopen(struct builder *builder);

/* HTML's "adoption agency", for an end tag. False if no such element awaits its end. */
bool formatting_close(struct builder *builder, enum tag tag);

/* Links do not nest: a new one ends the last, wherever that is. */
void formatting_close_link(struct builder *builder);
