/*
 * A parsed page. Each is parsed in a fresh process, where every page of memory touched costs a
 * fault, so nodes are small, live in an arena, and borrow their text from the input.
 *
 * Text is valid UTF-8 without NUL, with references decoded; CR is left as written. Comments are
 * gone, so text nodes may be neighbours. Outside pre and code, blank text that holds a line end
 * and follows a block's tag is left out. Depth is bounded, so walks may recurse.
 */
#pragma once

#include "base/buf.h"
#include "base/scan.h"
#include "extract/common/arena.h"
#include "extract/html/look.h"
#include "extract/html/names.h"

#define HTML_MAX_DEPTH 512
#define HTML_FLATTENED_WARNING "elements nested deeper than %d were flattened; their text was kept"
/* Names are told apart by this much, so that comparing them has a bounded cost. */
#define NODE_NAME_MAX_BYTES 64

enum node_flag {
	/* Each of these three leaves the node, and all inside it, out of the Markdown. */
	NODE_HIDDEN = 1 << 0,	 /* text that no reader sees */
	NODE_FURNITURE = 1 << 1, /* never text: scripts, controls, icons, permalinks, gutters */
	NODE_DROPPED = 1 << 2,	 /* not part of the main content */

	NODE_FOREIGN = 1 << 3,	  /* svg, math, or an element of theirs */
	NODE_HOLDS_HTML = 1 << 4, /* foreign, but its children are HTML */
	NODE_OPEN = 1 << 5,	  /* on the parser's stack */

	/* What classes and styles say an element is, whatever its tag. */
	NODE_CODE = 1 << 6,   /* a code block */
	NODE_TEX = 1 << 7,    /* text that may have TeX in it, or an image of its alt attribute's */
	NODE_SPACED = 1 << 8, /* its children stand apart, with no space in the markup */
	NODE_APART = 1 << 9,  /* it stands apart from its neighbours in the same way */
	NODE_LABEL = 1 << 10, /* furniture that names its parent, and is written if that is */
	NODE_EMBED = 1 << 11, /* a frame or player that is to leave a link */
	NODE_LINES = 1 << 12, /* text whose line ends are shown */
	NODE_BOXED = 1 << 13, /* it has a box or margins of its own in its line */

	/* What the parser saw, and the tree would not show. */
	NODE_REOPENED = 1 << 14,      /* a copy of a formatting element that was left open */
	NODE_ENDS_FALLBACK = 1 << 15, /* the last of what stands in for a part that is sent later */
};

#define NODE_OMITTED (NODE_HIDDEN | NODE_FURNITURE | NODE_DROPPED)

struct attribute {
	const char *name; /* in its original case; the value lies value_offset bytes on */
	uint32_t value_len;
	uint16_t value_offset;
	uint8_t name_len;
	uint8_t id; /* enum attribute_id */
};

struct node {
	struct node *parent;
	struct node *first_child;
	struct node *next;
	struct node *ring_previous; /* the first child's is the last child */
	const char *data;	    /* read by node_text() and node_name() */
	union {
		uint32_t text_len;
		struct {	       /* of an element */
			uint8_t look;  /* enum look */
			uint8_t alert; /* enum alert */
		};
	};
	uint16_t flags;
	uint8_t tag; /* enum tag */
	uint8_t attribute_count;
	struct attribute attributes[];
};

struct tree {
	struct arena arena;
	struct node *root, *head, *body; /* always there */
	uint32_t element_count;
	uint32_t tag_counts[TAG_COUNT]; /* as they were made, so that a search can end early */
	bool flattened;			/* some elements lay deeper than HTML_MAX_DEPTH */
};

void tree_release(struct tree *tree);
DEFINE_AUTO_RELEASE(tree)

/* A node without a parent. An element has room for that many attributes, and none yet. */
struct node *tree_new_element(struct tree *tree, enum tag tag, size_t attribute_room);
struct node *tree_new_text(struct tree *tree, struct span text);

/* The value is borrowed, and the element must have room. */
void node_add_attribute(struct node *element, enum attribute_id id, struct span value);

/* The child must have no parent. A NULL `before` appends. */
void node_insert(struct node *parent, struct node *child, struct node *before);
void node_detach(struct node *node);

/* As node_insert(), from wherever the child is. */
void node_move(struct node *parent, struct node *child, struct node *before);
void node_move_children(struct node *parent, struct node *from, struct node *before);

#define FOR_EACH_CHILD(child, parent)                                                              \
	for (struct node * (child) = (parent)->first_child; (child); (child) = (child)->next)

static inline bool node_is_text(const struct node *node)
{
	return node->tag == TAG_TEXT;
}

/* Whether the tag has any of these traits. */
static inline bool node_is(const struct node *node, unsigned traits)
{
	return tag_traits[node->tag] & traits;
}

static inline enum alert node_alert(const struct node *node)
{
	return node_is_text(node) ? ALERT_NONE : node->alert;
}

static inline bool node_is_omitted(const struct node *node)
{
	return node->flags & NODE_OMITTED;
}

/* Of a text node. */
static inline struct span node_text(const struct node *node)
{
	return (struct span){ node->data, node->text_len };
}

static inline struct node *node_previous(const struct node *node)
{
	return node->parent && node->parent->first_child != node ? node->ring_previous : NULL;
}

static inline struct node *node_last_child(const struct node *node)
{
	return node->first_child ? node->first_child->ring_previous : NULL;
}

/* The next node in document order that is inside `within` and not inside `node`. */
static inline struct node *node_skip(const struct node *node, const struct node *within)
{
	while (node != within && !node->next)
		node = node->parent;
	return node == within ? NULL : node->next;
}

/* The next node in document order that is inside `within`. */
static inline struct node *node_walk(const struct node *node, const struct node *within)
{
	return node->first_child ? node->first_child : node_skip(node, within);
}

/* The same, passing over what is omitted. */
static inline struct node *node_walk_shown(const struct node *node, const struct node *within)
{
	struct node *next = node_walk(node, within);

	while (next && node_is_omitted(next))
		next = node_skip(next, within);
	return next;
}

static inline struct span attribute_name(const struct attribute *attribute)
{
	return (struct span){ attribute->name, attribute->name_len };
}

static inline struct span attribute_value(const struct attribute *attribute)
{
	return (struct span){ attribute->name + attribute->value_offset, attribute->value_len };
}

/* An absent attribute is empty, and its data is NULL. */
static inline struct span node_attribute(const struct node *node, enum attribute_id id)
{
	for (size_t i = 0; i < node->attribute_count; i++)
		if (node->attributes[i].id == id)
			return attribute_value(&node->attributes[i]);
	return (struct span){ 0 };
}

struct span node_attribute_named(const struct node *node, const char *name);

/* An element's name, in its original case if it is TAG_UNKNOWN. */
struct span node_name(const struct node *node);
bool node_is_named(const struct node *node, const char *name);

/* Takes the next of the words that white space separates, as in a class attribute. */
static inline bool next_word(struct span *rest, struct span *word)
{
	if (!rest->len) {
		*word = *rest;
		return false;
	}

	const char *start = rest->data, *end = start + rest->len;

	while (start < end && (unsigned char)*start <= ' ')
		start++;

	const char *stop = scan_for_blank(start, end);

	*word = (struct span){ start, (size_t)(stop - start) };
	*rest = (struct span){ stop, (size_t)(end - stop) };
	return word->len;
}

bool has_word(struct span words, const char *word);
bool node_has_class(const struct node *node, const char *name);
bool node_has_id(const struct node *node, struct span id);
/* A template whose content is shown, as the shadow tree of its parent. */
bool node_is_shadow_root(const struct node *node);
bool node_is_json_ld(const struct node *node);

/* Whether `node`, which may be NULL, is `outer` or lies inside it. */
static inline bool node_contains(const struct node *outer, const struct node *node)
{
	while (node && node != outer)
		node = node->parent;
	return node;
}

/* The first element with this tag inside `within`, omitted or not. */
struct node *node_find(const struct node *within, enum tag tag);

/* Whether a tag with any of these traits is among the first few dozen nodes inside. */
bool node_holds_early(const struct node *node, unsigned traits);

/* The nearest sibling that is not blank text. */
struct node *node_next_solid(const struct node *node);
struct node *node_previous_solid(const struct node *node);

/* The first child that is not blank text. */
struct node *node_first_solid(const struct node *parent);

static inline bool node_is_alone(const struct node *node)
{
	return !node_previous_solid(node) && !node_next_solid(node);
}

/* The one child that is neither blank text nor omitted, or NULL. */
struct node *node_only_child(const struct node *node);

/* The bytes of text inside a node, less what is omitted. Counting stops at `enough`. */
size_t node_text_size(const struct node *node, size_t enough);

/* Whether it has less text than that, and fewer nodes too, so that asking has a bounded cost. */
bool node_is_small(const struct node *node, size_t bytes);

/* Adds the text inside a node as it stands, with a space at breaks, less what is omitted. */
void node_add_text(struct buf *out, const struct node *node);
