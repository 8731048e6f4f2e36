#include "extract/html/builder.h"

static bool may_stay_in_table(const struct node *node)
{
	return node_is(node, IS_TABLE_PART) || node->tag == TAG_SCRIPT || node->tag == TAG_STYLE ||
	       node->tag == TAG_TEMPLATE || node->tag == TAG_FORM ||
	       (node->tag == TAG_INPUT &&
		span_equals_nocase(node_attribute(node, ATTR_TYPE), "hidden"));
}

void builder_place(struct builder *builder, size_t position, struct node *node)
{
	struct node *parent = builder->stack[position];

	if (node_is(node, IS_BLOCK))
		builder->flattened_heading = NULL;
	if (builder->flattened_heading && position == HTML_MAX_DEPTH - 1)
		parent = builder->flattened_heading;
	if (!holds_only_table_parts(parent) || may_stay_in_table(node)) {
		node_insert(parent, node, NULL);
		return;
	}
	while (parent->tag != TAG_TABLE)
		parent = parent->parent;
	node_insert(parent->parent, node, parent);
}

bool builder_push(struct builder *builder, struct node *element)
{
	if (builder->depth == HTML_MAX_DEPTH) {
		builder->flattened_count[element->tag]++;
		builder->tree->flattened = true;
		if (node_is(element, IS_HEADING))
			builder->flattened_heading = element;
		return false;
	}
	builder->stack[builder->depth++] = element;
	builder->open_count[element->tag]++;
	element->flags |= NODE_OPEN;
	if (node_is(element, IS_MARKER))
		builder->formatting[builder->formatting_count++] = NULL;
	return true;
}

static void note_closed(struct builder *builder, struct node *element)
{
	/* What was flattened lay inside the deepest element, and ends with it. */
	if (builder->depth-- == HTML_MAX_DEPTH) {
		memset(builder->flattened_count, 0, sizeof(builder->flattened_count));
		builder->flattened_heading = NULL;
	}
	builder->open_count[element->tag]--;
	element->flags &= ~NODE_OPEN;
}

void builder_pop_to(struct builder *builder, size_t depth)
{
	while (builder->depth > depth) {
		struct node *element = builder_current(builder);

		note_closed(builder, element);
		if (node_is(element, IS_MARKER))
			while (builder->formatting[--builder->formatting_count])
				continue;
	}
}

void builder_remove(struct builder *builder, size_t position)
{
	struct node **slot = &builder->stack[position];

	note_closed(builder, *slot);
	memmove(slot, slot + 1, (builder->depth - position) * sizeof(*slot));
}

size_t builder_position(const struct builder *builder, const struct node *element)
{
	size_t position = element->flags & NODE_OPEN ? builder->depth - 1 : 0;

	while (position && builder->stack[position] != element)
		position--;
	return position;
}

static bool ends_scope_of(const struct node *element, enum tag tag)
{
	return node_is(element, IS_SCOPE) || (element->flags & NODE_HOLDS_HTML) ||
	       (tag == TAG_P && element->tag == TAG_BUTTON) ||
	       (tag == TAG_LI && (element->tag == TAG_UL || element->tag == TAG_OL));
}

size_t builder_find_in_scope(const struct builder *builder, enum tag tag)
{
	for (size_t i = builder->open_count[tag] ? builder->depth - 1 : 0; i; i--) {
		if (builder->stack[i]->tag == tag)
			return i;
		if (ends_scope_of(builder->stack[i], tag))
			break;
	}
	return 0;
}

size_t builder_find_in_table(const struct builder *builder, enum tag tag)
{
	for (size_t i = builder->open_count[tag] ? builder->depth - 1 : 0; i; i--) {
		enum tag open = builder->stack[i]->tag;

		if (open == tag)
			return i;
		/* A template's end closes whatever table was left open inside it. */
		if ((open == TAG_TABLE && tag != TAG_TEMPLATE) || open == TAG_TEMPLATE ||
		    open == TAG_NOSCRIPT)
			break;
	}
	return 0;
}
