/* Parts that a page writes in one place and a browser shows in another. */
#include "extract/marks/marker.h"

#define STREAM_ID_MAX_BYTES 64

struct assembly {
	struct marker *marker;
	struct span_map sections; /* streamed ones that the walk has not reached, by their ids */
};

static struct node *node_under(const struct span_map *map, struct span key)
{
	return (struct node *)span_map_get(map, key); /* NOLINT(performance-no-int-to-ptr) */
}

/* React names a placeholder "B:1" or "P:1", and what fills it "S:1". Returns the letter. */
static const char *stream_letter(struct span id)
{
	const char *colon = id.len > 2 && id.len <= STREAM_ID_MAX_BYTES
				    ? memrchr(id.data + 1, ':', id.len - 1)
				    : NULL;

	return colon ? colon - 1 : "";
}

static void find_sections(struct assembly *assembly, struct node *body)
{
	for (struct node *at = body; at; at = node_walk(at, body)) {
		struct span id = node_attribute(at, ATTR_ID);

		if (*stream_letter(id) == 'S')
			*span_map_add(&assembly->sections, id) = (uintptr_t)at;
	}
}

static void drop_fallback(struct node *placeholder)
{
	struct node *last = placeholder;

	while (last && !(last->flags & NODE_ENDS_FALLBACK) &&
	       (last == placeholder || last->tag != TAG_TEMPLATE))
		last = last->next;
	if (!last || !(last->flags & NODE_ENDS_FALLBACK))
		return;
	for (struct node *at = placeholder; at != last->next; at = at->next)
		at->flags |= NODE_FURNITURE;
}

static void fill_placeholder(struct assembly *assembly, struct node *placeholder)
{
	struct span id = node_attribute(placeholder, ATTR_ID);
	const char *letter = stream_letter(id);
	char name[STREAM_ID_MAX_BYTES];

	if (*letter != 'B' && *letter != 'P')
		return;
	memcpy(name, id.data, id.len);
	name[letter - id.data] = 'S';

	struct node *section = node_under(&assembly->sections, (struct span){ name, id.len });

	if (!section)
		return;
	*span_map_add(&assembly->sections, node_attribute(section, ATTR_ID)) = 0;
	if (*letter == 'B')
		drop_fallback(placeholder);
	node_move_children(placeholder->parent, section, placeholder->next);
}

bool is_to_be_assembled(const struct node *template)
{
	return node_is_shadow_root(template) || *stream_letter(node_attribute(template, ATTR_ID));
}

static void find_slots(struct span_map *slots, const struct node *parent, size_t depth)
{
	FOR_EACH_CHILD(child, parent) {
		if (node_is_text(child) || child->tag == TAG_TEMPLATE ||
		    depth >= REARRANGE_MAX_DEPTH)
			continue;
		if (child->tag == TAG_UNKNOWN && node_is_named(child, "slot")) {
			struct span name = node_attribute(child, ATTR_NAME);
			size_t *slot = span_map_add(slots, name.len ? name : SPAN(""));

			*slot = *slot ?: (uintptr_t)child;
		}
		find_slots(slots, child, depth + 1);
	}
}

/* A slot shows its own children only while it is given none, and what has no slot is not shown. */
static void fill_slots(struct assembly *assembly, struct node *root, size_t depth)
{
	AUTO(span_map) struct span_map slots = { 0 }, filled = { 0 };

	find_slots(&slots, root, depth);
	for (struct node *child = root->parent->first_child, *next; child; child = next) {
		struct span name = node_attribute_named(child, "slot");
		struct node *slot = node_under(&slots, name = name.len ? name : SPAN(""));

		next = child->next;
		if (child == root || node_is_omitted(child))
			continue;
		if (!slot) {
			if (!node_is_text(child) || span_trim(node_text(child)).len)
				hide(assembly->marker, child);
			continue;
		}
		if ((!node_is_text(child) || span_trim(node_text(child)).len) &&
		    !(*span_map_add(&filled, name))++)
			FOR_EACH_CHILD(fallback, slot)
				fallback->flags |= NODE_FURNITURE;
		node_move(slot, child, NULL);
	}
}

static void assemble_within(struct assembly *assembly, struct node *parent, size_t depth)
{
	struct node *root = parent->first_child;

	while (root && !node_is_shadow_root(root))
		root = root->next;
	if (root && depth < REARRANGE_MAX_DEPTH / 2)
		fill_slots(assembly, root, depth + 1);
	FOR_EACH_CHILD(child, parent) {
		if (node_is_text(child))
			continue;

		struct span id = node_attribute(child, ATTR_ID);

		/* What has been walked may have grown deeper, and what is being walked is around
		 * us. */
		if (*stream_letter(id) == 'S')
			*span_map_add(&assembly->sections, id) = 0;
		if (child->tag == TAG_TEMPLATE && depth < REARRANGE_MAX_DEPTH)
			fill_placeholder(assembly, child);
		assemble_within(assembly, child, depth + 1);
	}
}

void assemble(struct marker *marker)
{
	struct assembly assembly = { .marker = marker };

	find_sections(&assembly, marker->tree->body);
	assemble_within(&assembly, marker->tree->body, 0);
	span_map_release(&assembly.sections);
}
