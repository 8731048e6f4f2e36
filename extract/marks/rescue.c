/* Pages that hide their text until a script runs, or show it only when none does. */
#include "extract/common/text.h"
#include "extract/marks/marker.h"

/* A page is wholly hidden if it shows no more than a "Loading" notice, and hides far more. */
#define NOTICE_MAX_BYTES 40
#define HIDDEN_BODY_MIN_CHARS 400
/* It is mostly hidden if it hides this many times the prose that it shows. */
#define FAR_MORE 4
#define PARAGRAPH_MIN_BYTES 80

static size_t shown_size(const struct tree *tree, size_t enough)
{
	return node_is_omitted(tree->root) ? 0 : node_text_size(tree->root, enough);
}

static bool shows(const struct tree *tree, enum tag tag)
{
	for (const struct node *at = tree->root; at; at = node_walk_shown(at, tree->root))
		if (at->tag == tag)
			return true;
	return false;
}

/* All, that is, but a notice or the site's frame. */
static bool is_all_hidden(const struct marker *marker)
{
	const struct node *hidden = marker->hidden.element;
	size_t size = marker->hidden.size;
	size_t shown = shown_size(marker->tree, size);

	if (!hidden || !shown)
		return hidden;
	if (shown >= size || size < HIDDEN_BODY_MIN_CHARS || shows(marker->tree, TAG_MAIN))
		return false;
	if (hidden->tag == TAG_MAIN || node_find(hidden, TAG_MAIN))
		return true;
	return !shows(marker->tree, TAG_H1) &&
	       (shown <= NOTICE_MAX_BYTES || node_find(hidden, TAG_H1));
}

static void recount_hidden(struct marker *marker)
{
	const struct node *root = marker->tree->root;

	marker->result.hidden_chars = 0;
	for (const struct node *at = root; at; at = node_walk(at, root))
		if (at->flags & NODE_HIDDEN)
			marker->result.hidden_chars += (int64_t)count_chars(at);
}

static void show(struct marker *marker, struct node *node)
{
	for (; node; node = node->parent)
		node->flags &= ~NODE_OMITTED;
	recount_hidden(marker);
}

static bool is_frame_of_page(const struct node *node)
{
	return node->tag == TAG_A || node->tag == TAG_NAV || node->tag == TAG_FOOTER ||
	       node->tag == TAG_DIALOG || node->tag == TAG_LABEL;
}

/* The bytes of text in and below the node, outside links and menus, in runs of at least `run`. */
static size_t prose_size(const struct node *node, size_t run, size_t enough)
{
	size_t size = 0;

	for (const struct node *at = node; at && size < enough;) {
		struct span text = node_is_text(at) ? span_trim(node_text(at)) : SPAN("");

		if (is_frame_of_page(at) || (at != node && node_is_omitted(at))) {
			at = node_skip(at, node);
			continue;
		}
		/* Pages also keep data for their scripts in hidden elements. */
		size += text.len >= MAX(run, 1) && !strchr("{[<", text.data[0]) ? text.len : 0;
		at = node_walk(at, node);
	}
	return size;
}

/* Menus, pop-ups and notices are hidden for good reason, however long they are. */
static bool may_be_article(const struct marker *marker, const struct node *node)
{
	return !node_is_text(node) && !is_frame_of_page(node) && !is_named_like_overlay(node) &&
	       !(hints_of(marker, node) & HINT_FOR_SPEECH) &&
	       !text_mentions(node_attribute(node, ATTR_ROLE), "dialog menu tooltip") &&
	       !(node_attribute(node, ATTR_ROLE).len && is_closed_pop_up(node)) &&
	       !text_mentions(node_attribute(node, ATTR_CLASS), "cookie consent gdpr overlay") &&
	       !text_mentions(node_attribute(node, ATTR_ID), "cookie consent gdpr overlay");
}

/* Returns how much prose the outermost hidden elements hold, and shows them if `reveals`. */
static size_t find_hidden_prose(const struct marker *marker, bool reveals)
{
	struct node *body = marker->tree->body;
	size_t total = 0;

	for (struct node *at = body; at;) {
		if (!node_is_omitted(at) && !is_frame_of_page(at)) {
			at = node_walk(at, body);
			continue;
		}

		size_t size = (at->flags & NODE_HIDDEN) && may_be_article(marker, at)
				      ? prose_size(at, PARAGRAPH_MIN_BYTES, SIZE_MAX)
				      : 0;

		total += size;
		if (size && reveals)
			at->flags &= ~NODE_HIDDEN;
		at = node_skip(at, body);
	}
	return total;
}

static bool is_mostly_hidden(const struct marker *marker)
{
	size_t most = (size_t)marker->result.hidden_chars;

	if (most < HIDDEN_BODY_MIN_CHARS / 3)
		return false;

	size_t shown = prose_size(marker->tree->body, 0, most);

	return shown < most &&
	       find_hidden_prose(marker, false) >= MAX(FAR_MORE * shown, HIDDEN_BODY_MIN_CHARS);
}

static void reveal_controls(struct tree *tree, const struct node *parent)
{
	FOR_EACH_CHILD(child, parent) {
		if (child->tag == TAG_BUTTON || child->tag == TAG_TEXTAREA)
			marks_reveal(tree, child);
		else if (!node_is_omitted(child))
			reveal_controls(tree, child);
	}
}

void rescue_empty_page(struct marker *marker)
{
	const struct largest *noscript = &marker->noscript;

	if (noscript->size <= MAX(marker->hidden.size, HIDDEN_BODY_MIN_CHARS) &&
	    is_all_hidden(marker)) {
		show(marker, marker->hidden.element);
		marker->result.was_all_hidden = true;
	} else if (shown_size(marker->tree, noscript->size) < noscript->size) {
		show(marker, noscript->element);
	} else if (is_mostly_hidden(marker)) {
		find_hidden_prose(marker, true);
		recount_hidden(marker);
		marker->result.was_all_hidden = true;
	} else if (!shown_size(marker->tree, 1)) {
		reveal_controls(marker->tree, marker->tree->body);
	}
}
