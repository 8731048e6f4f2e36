/* Code that is in no pre, and the words that stand above a block of code. */
#include "extract/common/text.h"
#include "extract/marks/marker.h"

#define CAPTION_MAX_BYTES 160
#define CLASSES_MAX_BYTES 256
/* How far from a block its caption may be: levels above it, and nodes before it at each. */
#define WRAPPERS_MAX 3
#define NEIGHBOURS_MAX 6

static bool class_mentions(const struct node *element, const char *words)
{
	return text_mentions(span_first(node_attribute(element, ATTR_CLASS), CLASSES_MAX_BYTES),
			     words);
}

bool is_listing(const struct node *element, uint64_t hints)
{
	const struct node *first = node_first_solid(element);

	if (!first || (element->tag != TAG_DIV && element->tag != TAG_TABLE))
		return false;
	/* Once a script has drawn a diagram, its source is gone. */
	if (hints & HINT_DIAGRAM)
		return node_is_text(first) && !node_holds_early(element, IS_BLOCK);
	if (hints & HINT_FRAGMENT)
		return node_has_class(first, "line");
	return (hints & HINT_SIGNATURE) && !node_holds_early(element, IS_HEADING | IS_PREFORMATTED);
}

bool is_tree_view(const struct node *code)
{
	if (code->parent->tag != TAG_DIV)
		return false;
	FOR_EACH_CHILD(child, code)
		if (child->tag == TAG_UL)
			return node_is_alone(code) && !node_is_alone(child) &&
			       !node_holds_early(code, IS_HEADING | IS_PREFORMATTED);
	return false;
}

/* A table may give each bracket a cell, and each parameter a row. */
static void join_signature(struct marker *marker, struct node *signature)
{
	AUTO(buf) struct buf raw = { 0 }, line = { 0 };
	size_t len = 0;

	node_add_text(&raw, signature);
	text_add_line(&line, buf_span(&raw));
	for (size_t i = 0; i < line.len; i++)
		if (line.data[i] != ' ' || (line.data[len - 1] != '(' && line.data[i + 1] != ')'))
			line.data[len++] = line.data[i];
	buf_set_len(&line, len);
	replace_children(marker->tree, signature, buf_span(&line));
}

/* The template's indent reaches only the first line. */
static void unindent_diagram(struct node *diagram)
{
	struct node *text = diagram->first_child;

	while (text && node_is_text(text) && text->text_len && ascii_is_space(text->data[0])) {
		text->data++;
		text->text_len--;
	}
}

static bool is_language_of(const struct node *element, struct span name)
{
	struct span classes = span_first(node_attribute(element, ATTR_CLASS), CLASSES_MAX_BYTES);

	for (struct span word; next_word(&classes, &word);) {
		struct span prefix = span_cut(&word, '-');

		if (span_is_among(prefix, "language lang") && word.len == name.len &&
		    strncasecmp(word.data, name.data, name.len) == 0)
			return true;
	}
	return false;
}

/* The fence says the same. */
static bool names_language(const struct node *label, const struct node *block)
{
	AUTO(buf) struct buf text = { 0 };
	const struct node *inner = node_only_child(block);

	node_add_text(&text, label);

	struct span name = span_trim(buf_span(&text));

	return is_language_of(label->parent, name) || is_language_of(block, name) ||
	       (inner && is_language_of(inner, name));
}

static bool is_caption(const struct node *node)
{
	if (node->tag == TAG_FIGCAPTION)
		return true;
	return class_mentions(node, "title filename file-name caption") &&
	       class_mentions(node->parent, "code highlight listing literal language-");
}

/* Finds the nearest sibling before `node` that shows text. False if the search was given up. */
static bool find_text_before(const struct node *node, struct node **found)
{
	for (int i = 0; i < NEIGHBOURS_MAX; i++) {
		node = *found = node_previous(node);
		if (!node || (!node_is_omitted(node) && node_text_size(node, 1)))
			return true;
	}
	return false;
}

static void mark_caption(const struct node *block)
{
	struct node *caption = NULL, *earlier;
	const struct node *at = block;

	for (int i = 0; !caption && at->parent && i < WRAPPERS_MAX; i++, at = at->parent)
		if (!find_text_before(at, &caption))
			return;
	if (!caption || node_is_text(caption) || node_is(caption, IS_HEADING | IS_TABLE_PART) ||
	    (caption->flags & NODE_CODE) ||
	    node_holds_early(caption, IS_HEADING | IS_PREFORMATTED) ||
	    node_text_size(caption, CAPTION_MAX_BYTES) >= CAPTION_MAX_BYTES ||
	    !find_text_before(caption, &earlier) || earlier)
		return;
	if (caption->tag != TAG_P && names_language(caption, block))
		caption->flags |= NODE_FURNITURE;
	else if (is_caption(caption))
		caption->flags |= NODE_FURNITURE | NODE_LABEL;
}

void mark_listing(struct marker *marker, struct node *block, uint64_t hints)
{
	if (hints & HINT_SIGNATURE)
		join_signature(marker, block);
	else if (hints & HINT_DIAGRAM)
		unindent_diagram(block);
	mark_caption(block);
}
