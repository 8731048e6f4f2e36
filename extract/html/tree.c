#include "extract/html/tree.h"

#define EARLY_NODES 48

void tree_release(struct tree *tree)
{
	arena_release(&tree->arena);
	*tree = (struct tree){ 0 };
}

struct node *tree_new_element(struct tree *tree, enum tag tag, size_t attribute_room)
{
	struct node *node =
		arena_take(&tree->arena, sizeof(*node) + attribute_room * sizeof(struct attribute));

	tree->tag_counts[tag]++;
	tree->element_count++;
	*node = (struct node){ .tag = tag };
	return node;
}

struct node *tree_new_text(struct tree *tree, struct span text)
{
	struct node *node = arena_take(&tree->arena, sizeof(*node));

	*node = (struct node){ .tag = TAG_TEXT, .data = text.data, .text_len = (uint32_t)text.len };
	return node;
}

void node_add_attribute(struct node *element, enum attribute_id id, struct span value)
{
	element->attributes[element->attribute_count++] = (struct attribute){
		.name = value.data, .value_len = (uint32_t)value.len, .id = id
	};
}

void node_insert(struct node *parent, struct node *child, struct node *before)
{
	struct node *first = parent->first_child;

	child->parent = parent;
	child->next = before;
	if (!first) {
		parent->first_child = child->ring_previous = child;
		return;
	}

	struct node *ring_next = before ? before : first;

	child->ring_previous = ring_next->ring_previous;
	ring_next->ring_previous = child;
	if (before == first)
		parent->first_child = child;
	else
		child->ring_previous->next = child;
}

void node_detach(struct node *node)
{
	struct node *parent = node->parent;

	if (!parent)
		return;
	(node->next ? node->next : parent->first_child)->ring_previous = node->ring_previous;
	if (parent->first_child == node)
		parent->first_child = node->next;
	else
		node->ring_previous->next = node->next;
	node->parent = node->next = node->ring_previous = NULL;
}

void node_move(struct node *parent, struct node *child, struct node *before)
{
	node_detach(child);
	node_insert(parent, child, before);
}

void node_move_children(struct node *parent, struct node *from, struct node *before)
{
	while (from->first_child)
		node_move(parent, from->first_child, before);
}

struct span node_attribute_named(const struct node *node, const char *name)
{
	size_t len = strlen(name);

	for (size_t i = 0; i < node->attribute_count; i++) {
		const struct attribute *attribute = &node->attributes[i];

		if (attribute->name_len == len &&
		    span_starts_nocase(attribute_name(attribute), name))
			return attribute_value(attribute);
	}
	return (struct span){ 0 };
}

struct span node_name(const struct node *node)
{
	struct span name = { node->data, 0 };

	if (node->tag != TAG_UNKNOWN)
		return span_of(tag_name(node->tag));
	/* The name still lies in its tag, so a ">" follows it. */
	while (name.len < NODE_NAME_MAX_BYTES && name.data[name.len] != '>' &&
	       name.data[name.len] != '/' && !ascii_is_space(name.data[name.len]))
		name.len++;
	return name;
}

bool node_is_named(const struct node *node, const char *name)
{
	return span_equals_nocase(node_name(node), name);
}

bool has_word(struct span words, const char *word)
{
	size_t len = strlen(word);
	struct span each;

	while (words.len >= len && next_word(&words, &each))
		if (each.len == len && memcmp(each.data, word, len) == 0)
			return true;
	return false;
}

bool node_has_class(const struct node *node, const char *name)
{
	return has_word(node_attribute(node, ATTR_CLASS), name);
}

bool node_has_id(const struct node *node, struct span id)
{
	struct span own = node_attribute(node, ATTR_ID);

	return own.len && span_same(own, id);
}

bool node_is_shadow_root(const struct node *node)
{
	return node->tag == TAG_TEMPLATE && node_attribute_named(node, "shadowrootmode").data;
}

bool node_is_json_ld(const struct node *node)
{
	return node->tag == TAG_SCRIPT &&
	       span_starts_nocase(node_attribute(node, ATTR_TYPE), "application/ld+json");
}

struct node *node_find(const struct node *within, enum tag tag)
{
	struct node *node = within->first_child;

	while (node && node->tag != tag)
		node = node_walk(node, within);
	return node;
}

bool node_holds_early(const struct node *node, unsigned traits)
{
	const struct node *at = node->first_child;

	for (size_t i = 0; at && i < EARLY_NODES; i++, at = node_walk(at, node))
		if (node_is(at, traits))
			return true;
	return false;
}

static bool is_blank_text(const struct node *node)
{
	return node_is_text(node) && !span_trim(node_text(node)).len;
}

struct node *node_next_solid(const struct node *node)
{
	struct node *next = node->next;

	while (next && is_blank_text(next))
		next = next->next;
	return next;
}

struct node *node_previous_solid(const struct node *node)
{
	struct node *previous = node_previous(node);

	while (previous && is_blank_text(previous))
		previous = node_previous(previous);
	return previous;
}

struct node *node_first_solid(const struct node *parent)
{
	struct node *first = parent->first_child;

	return first && is_blank_text(first) ? node_next_solid(first) : first;
}

struct node *node_only_child(const struct node *node)
{
	struct node *only = NULL;

	FOR_EACH_CHILD(child, node) {
		if (node_is_omitted(child) || is_blank_text(child))
			continue;
		if (only)
			return NULL;
		only = child;
	}
	return only;
}

size_t node_text_size(const struct node *node, size_t enough)
{
	size_t size = 0;

	for (const struct node *at = node; at && size < enough; at = node_walk_shown(at, node))
		if (node_is_text(at))
			size += span_trim(node_text(at)).len;
	return size;
}

bool node_is_small(const struct node *node, size_t bytes)
{
	size_t size = 0, count = 0;

	for (const struct node *at = node; at;
	     at = node_is_omitted(at) && at != node ? node_skip(at, node) : node_walk(at, node)) {
		size += node_is_text(at) ? span_trim(node_text(at)).len : 0;
		if (size >= bytes || ++count >= bytes)
			return false;
	}
	return true;
}

void node_add_text(struct buf *out, const struct node *node)
{
	if (node_is_text(node))
		buf_add_span(out, node_text(node));
	FOR_EACH_CHILD(child, node) {
		bool breaks = node_is(child, IS_BLOCK) || child->tag == TAG_BR;

		if (node_is_omitted(child))
			continue;
		buf_add_repeated(out, ' ', breaks);
		node_add_text(out, child);
		buf_add_repeated(out, ' ', breaks);
	}
}
