/* Looks things up in the XML of a package. Every function takes a NULL node. */
#pragma once

#include "extract/common/span_map.h"
#include "extract/xml/xml.h"

/* The prefix by which the readers know a namespace of OOXML, strict or not, ODF or EPUB. */
const char *markup_prefix_of(struct span uri);

static inline bool xml_is(const struct node *node, const char *name)
{
	size_t len = strlen(name);

	return node && node->tag == TAG_UNKNOWN && strncmp(node->data, name, len) == 0 &&
	       node->data[len] == '>';
}

/* The names have one space between them. */
static inline bool xml_is_among(const struct node *node, const char *names)
{
	return node && node->tag == TAG_UNKNOWN && span_is_among(node_name(node), names);
}

/* `node` or the first sibling after it that has the name. */
const struct node *xml_from(const struct node *node, const char *name);

static inline const struct node *xml_element_from(const struct node *node)
{
	while (node && node_is_text(node))
		node = node->next;
	return node;
}

#define FOR_EACH_NAMED(child, parent, name)                                                        \
	for (const struct node *(child) = xml_from(xml_first(parent), name); (child);              \
	     (child) = xml_from((child)->next, name))

#define FOR_EACH_ELEMENT(child, parent)                                                            \
	for (const struct node *(child) = xml_element_from(xml_first(parent)); (child);            \
	     (child) = xml_element_from((child)->next))

static inline const struct node *xml_first(const struct node *parent)
{
	return parent ? parent->first_child : NULL;
}

/*
 * Follows a path such as "w:pPr/w:numPr". It is for properties, which are few: it looks at only so
 * many children, so that asking again for each paragraph has a bounded cost.
 */
const struct node *xml_at(const struct node *node, const char *path);

/* The first element of this name at any depth. */
const struct node *xml_find(const struct node *within, const char *name);

/* A name without a prefix matches any prefix but "r:". If it is absent, its data is NULL. */
struct span xml_attribute(const struct node *node, const char *name);
int64_t xml_number(const struct node *node, const char *name, int64_t otherwise);
bool xml_flag(const struct node *node, const char *name, bool otherwise);

/* The "val" attribute at a path. */
static inline struct span xml_value(const struct node *node, const char *path)
{
	return xml_attribute(xml_at(node, path), "val");
}

static inline int64_t xml_value_number(const struct node *node, const char *path, int64_t otherwise)
{
	return xml_number(xml_at(node, path), "val", otherwise);
}

/* Whether the element at a path is there, and its "val" does not turn it off. */
static inline bool xml_is_on(const struct node *node, const char *path)
{
	return (node = xml_at(node, path)) && xml_flag(node, "val", true);
}

/* The text of an element that holds nothing else. */
static inline struct span xml_text(const struct node *node)
{
	node = xml_first(node);
	return node && node_is_text(node) ? node_text(node) : SPAN("");
}

/* The number at the start of the text, and in *rest, which may be NULL, what follows it. */
bool decimal_read(struct span text, double *number, struct span *rest);

/* For a key that may be an absent attribute. */
static inline size_t number_map_get(const struct span_map *map, struct span key)
{
	return key.len ? span_map_get(map, key) : 0;
}

/* A map from text to elements. */
static inline void node_map_put(struct span_map *map, struct span key, const struct node *node)
{
	if (key.len)
		*span_map_add(map, key) = (uintptr_t)node;
}

static inline const struct node *node_map_get(const struct span_map *map, struct span key)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	return (const struct node *)number_map_get(map, key);
}

/* Maps each child of this name by the value of one of its attributes. */
void node_map_fill(struct span_map *map, const struct node *parent, const char *name,
		   const char *attribute);
