/* Word processors and editors write a nested list flat, and give each part its level. */
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/marks/marker.h"

#define LEVELS 9
#define MARKER_NODES 12
#define MARKER_MAX_BYTES 24

/* The last list at each level, as long as nothing else has come between. */
struct nest {
	struct node *lists[LEVELS];
	int64_t next_numbers[LEVELS];
};

/* The digit after a prefix, or -1. */
static int digit_after(struct span text, const char *prefix)
{
	const char *found = span_find(text, prefix);
	size_t at = found ? (size_t)(found - text.data) + strlen(prefix) : text.len;

	return at < text.len && ascii_is_digit(text.data[at]) ? text.data[at] - '0' : -1;
}

/* Google Docs ends a class in the level; Word for the web and Slack give it in an attribute. */
static int level_of_list(const struct node *list)
{
	if (list->tag != TAG_UL && list->tag != TAG_OL)
		return -1;

	struct span classes = node_attribute(list, ATTR_CLASS), name;

	while (next_word(&classes, &name))
		if (span_starts(name, "lst-kix_") && ascii_is_digit(name.data[name.len - 1]))
			return name.data[name.len - 1] - '0';

	int level = digit_after(node_attribute_named(list, "data-indent"), "");

	if (level < 0 && list->first_child)
		level = digit_after(node_attribute_named(list->first_child, "data-aria-level"),
				    "") -
			1;
	return level;
}

bool is_flat_list(const struct node *element)
{
	return level_of_list(element) >= 0;
}

/* Word draws an item's bullet or number as text, and says that it is to be ignored. */
static struct node *drawn_marker(const struct node *paragraph)
{
	struct node *at = paragraph->first_child;

	for (int i = 0; at && i < MARKER_NODES; i++, at = node_walk(at, paragraph))
		if (text_mentions(node_attribute(at, ATTR_STYLE), "ignore"))
			return at;
	at = paragraph->first_child;
	return at && at->tag == TAG_SPAN &&
			       node_text_size(at, MARKER_MAX_BYTES) < MARKER_MAX_BYTES &&
			       text_mentions(node_attribute(at, ATTR_STYLE), "symbol wingdings")
		       ? at
		       : NULL;
}

static struct node *list_around(struct tree *tree, struct node *item, enum tag tag,
				struct span start)
{
	struct node *list = tree_new_element(tree, tag, 1);

	node_add_attribute(list, ATTR_START, start);
	node_insert(item->parent, list, item);
	node_move(list, item, NULL);
	item->tag = TAG_LI;
	return list;
}

/* A marker such as "a)" or "2.1" stays as text, since Markdown has no such numbers. */
static struct node *list_of_paragraph(struct tree *tree, struct node *paragraph)
{
	AUTO(buf) struct buf text = { 0 };
	struct node *marker = drawn_marker(paragraph);
	int64_t number;

	if (marker)
		node_add_text(&text, marker);

	struct span label = utf8_trim(buf_span(&text));
	struct span digits = span_first(label, label.len - (label.len > 0));
	bool is_number =
		(span_ends(label, ".") || span_ends(label, ")")) && span_to_int(digits, &number);

	if (marker && (is_number || (utf8_count(label) == 1 && !ascii_is_digit(label.data[0]))))
		marker->flags |= NODE_FURNITURE;
	return list_around(tree, paragraph, is_number ? TAG_OL : TAG_UL,
			   arena_copy(&tree->arena, is_number ? digits : SPAN("")));
}

static int64_t start_of(const struct node *list)
{
	int64_t start;

	return span_to_int(node_attribute(list, ATTR_START), &start) ? start : -1;
}

/* A list that stands beside an item is written under it. */
static void place(struct nest *nest, int level, struct node *list)
{
	struct node *same = nest->lists[level];
	int64_t count = 0, start = start_of(list);

	FOR_EACH_CHILD(item, list)
		count += item->tag == TAG_LI;
	for (int deeper = level + 1; deeper < LEVELS; deeper++)
		nest->lists[deeper] = NULL;
	if (same && same->tag == list->tag && (start < 0 || start == nest->next_numbers[level])) {
		node_move_children(same, list, NULL);
		list->flags |= NODE_FURNITURE;
		nest->next_numbers[level] += count;
		return;
	}
	nest->lists[level] = list;
	nest->next_numbers[level] = MIN(start < 0 ? 1 : start, INT32_MAX) + count;
	while (level-- > 0) {
		if (nest->lists[level]) {
			node_move(nest->lists[level], list, NULL);
			return;
		}
	}
}

void nest_flat_lists(struct tree *tree, struct node *parent)
{
	struct nest nest = { 0 };

	for (struct node *child = parent->first_child, *next; child; child = next) {
		struct node *list = child;
		int level = level_of_list(child);

		next = child->next;
		if (node_is_omitted(child) || (node_is_text(child) && !node_text_size(child, 1)))
			continue;
		if (child->tag == TAG_P &&
		    (level = digit_after(node_attribute(child, ATTR_STYLE), " level") - 1) >= 0)
			list = list_of_paragraph(tree, child);
		else if (child->tag == TAG_LI &&
			 (level = digit_after(node_attribute(child, ATTR_CLASS), "ql-indent-")) >=
				 0)
			list = list_around(tree, child, parent->tag == TAG_OL ? TAG_OL : TAG_UL,
					   SPAN(""));
		if (level < 0)
			nest = (struct nest){ 0 };
		else
			place(&nest, MIN(level, LEVELS - 1), list);
	}
}
