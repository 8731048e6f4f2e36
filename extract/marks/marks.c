#include "extract/marks/marks.h"

#include "extract/common/text.h"
#include "extract/html/embeds.h"

/* Larger style elements are frameworks, whose rules depend on more than we can follow. */
#define SHEET_MAX_BYTES (4 * KIB)

/* A page is wholly hidden if it shows no more than a "Loading" notice, and hides far more. */
#define NOTICE_MAX_BYTES 40
#define HIDDEN_BODY_MIN_CHARS 400

/* A box with blocks in it, and this much text, is a section of the page. */
#define SECTION_MIN_BYTES 400

struct marker {
	struct tree *tree;
	struct sheet sheet;
	struct span_map controlled_ids;
	struct buf scratch;
	bool typesets_math; /* a script would find formulas in any text */
	struct marks result;

	/* The elements with the most text that only a script shows, or only the lack of one. */
	struct largest {
		struct node *element;
		size_t size;
	} hidden, noscript;
};

/* What an element hands down. */
enum { IN_CODE = 1, IN_BLANK_TEXT = 2 };

static void marker_release(struct marker *marker)
{
	sheet_release(&marker->sheet);
	span_map_release(&marker->controlled_ids);
	buf_release(&marker->scratch);
}
DEFINE_AUTO_RELEASE(marker)

/* Characters, with a run of white space inside a piece of text as one. */
static size_t count_chars(const struct node *node)
{
	size_t count = 0;

	for (const struct node *at = node; at; at = node_walk_shown(at, node)) {
		struct span text = node_is_text(at) ? span_trim(node_text(at)) : SPAN("");

		for (size_t i = 0; i < text.len; i++)
			count += ascii_is_space(text.data[i]) ? !ascii_is_space(text.data[i - 1])
							      : (text.data[i] & 0xC0) != 0x80;
	}
	return count;
}

static void note_size(struct largest *largest, struct node *element, size_t size)
{
	if (size > largest->size)
		*largest = (struct largest){ element, size };
}

/* What is hidden inside the node has been counted already. */
static void hide(struct marker *marker, struct node *node)
{
	size_t chars = count_chars(node);

	node->flags |= NODE_HIDDEN;
	marker->result.hidden_chars += (int64_t)chars;
	note_size(&marker->hidden, node, chars);
}

static unsigned hints_of(const struct marker *marker, const struct node *element)
{
	unsigned hints = 0;

	for (size_t i = 0; i < element->attribute_count; i++) {
		struct span value = attribute_value(&element->attributes[i]);

		switch (element->attributes[i].id) {
		case ATTR_CLASS:
			hints |= class_hints(value, &marker->sheet);
			break;
		case ATTR_STYLE:
			hints |= style_hints(value);
			break;
		case ATTR_ID:
			hints |= sheet_hides(&marker->sheet.ids, value) ? HINT_HIDDEN_BY_SHEET : 0;
			break;
		case ATTR_HIDDEN:
			hints |= HINT_HIDDEN;
			break;
		case ATTR_ARIA_HIDDEN:
			hints |= span_equals_nocase(value, "true") ? HINT_NOT_FOR_SPEECH : 0;
			break;
		case ATTR_ROLE:
			hints |= span_equals(value, "tablist") ? HINT_TAB_LIST | HINT_SPACED : 0;
			break;
		default:
			break;
		}
	}
	if (element->tag == TAG_DIALOG && !node_attribute_named(element, "open").data)
		hints |= HINT_HIDDEN;
	return hints;
}

static bool is_for_speech(const struct marker *marker, const struct node *node)
{
	return node && (hints_of(marker, node) & HINT_FOR_SPEECH);
}

/* Text that screen readers skip because they are given the same in another form is on show. */
static bool has_spoken_twin(const struct marker *marker, const struct node *element)
{
	return !node_is(element, IS_BLOCK) &&
	       (node_attribute(element->parent, ATTR_ARIA_LABEL).len ||
		is_for_speech(marker, node_previous_solid(element)) ||
		is_for_speech(marker, node_next_solid(element)));
}

static bool is_section(const struct node *element)
{
	return node_is(element, IS_BLOCK) && element->tag != TAG_P &&
	       node_holds_early(element, IS_BLOCK) &&
	       node_text_size(element, SECTION_MIN_BYTES) >= SECTION_MIN_BYTES;
}

static bool fades_in(const struct node *element)
{
	struct span classes = node_attribute(element, ATTR_CLASS);

	return element->tag == TAG_IMG || node_attribute_named(element, "data-w-id").data ||
	       text_mentions(classes, "anim fade reveal transition") ||
	       (classes.len && is_section(element));
}

static bool is_out_of_sight(const struct marker *marker, const struct node *element, unsigned hints)
{
	/* Whole sections are hidden this way only until a script has arranged them. */
	if ((hints & HINT_HIDDEN_BY_SHEET) && !is_section(element))
		hints |= HINT_HIDDEN_CLASS;
	return (hints & (HINT_HIDDEN | HINT_FOR_SPEECH)) ||
	       ((hints & HINT_HIDDEN_CLASS) && !(hints & HINT_SETS_DISPLAY) &&
		!classes_show_on_wide_screens(node_attribute(element, ATTR_CLASS))) ||
	       ((hints & HINT_FADED) && !fades_in(element)) ||
	       ((hints & HINT_NOT_FOR_SPEECH) && !has_spoken_twin(marker, element));
}

/* MathML is often tucked away behind a drawing of the same formula, which screen readers skip. */
static bool is_source_of_drawing(const struct node *element)
{
	const struct node *only = node_only_child(element);
	const struct node *next = node_next_solid(element);

	return only && only->tag == TAG_MATH && next && node_attribute(next, ATTR_ARIA_HIDDEN).len;
}

static bool is_hidden(const struct marker *marker, const struct node *element, unsigned hints)
{
	return is_out_of_sight(marker, element, hints) && !is_source_of_drawing(element) &&
	       !((hints & HINT_RENDERED_MATH) && !(hints & HINT_HIDDEN)) &&
	       ((hints & HINT_FOR_SPEECH) || !is_folded(element, hints, &marker->controlled_ids));
}

static void note_controls(struct marker *marker, const struct node *element)
{
	struct span ids = node_attribute(element, ATTR_ARIA_CONTROLS);

	for (struct span id; next_word(&ids, &id);)
		*span_map_add(&marker->controlled_ids, id) = true;
}

static void mark_text(struct marker *marker, struct node *node, unsigned inherited)
{
	if (text_has_invisible(node_text(node))) {
		buf_set_len(&marker->scratch, 0);
		marker->result.hidden_chars +=
			(int64_t)(inherited & IN_CODE ? text_add_visible_code : text_add_visible)(
				&marker->scratch, node_text(node));
		node->data = arena_copy(&marker->tree->arena, buf_span(&marker->scratch)).data;
		node->text_len = (uint32_t)marker->scratch.len;
	}
	if (marker->typesets_math || (node->parent->flags & NODE_TEX))
		node->flags |= NODE_TEX;
	if ((inherited & IN_BLANK_TEXT) && span_trim(node_text(node)).len)
		hide(marker, node);
}

static bool spans_lines(const struct node *element)
{
	FOR_EACH_CHILD(child, element) {
		struct span text = node_is_text(child) ? node_text(child) : SPAN("");

		if (child == element->first_child || !child->next)
			text = span_trim(text);
		if (child->tag == TAG_BR || child->tag == TAG_DIV ||
		    memchr(text.data, '\n', text.len))
			return true;
	}
	return false;
}

static bool is_code_block(const struct node *element, unsigned hints)
{
	if (node_is(element, IS_PREFORMATTED))
		return true;
	if (element->tag == TAG_CODE && node_is(element->parent, IS_BLOCK) &&
	    node_is_alone(element))
		hints |= element->parent->tag == TAG_DIV || node_find(element, TAG_BR) ? HINT_CODE
										       : 0;
	return (hints & HINT_CODE) && (element->tag == TAG_CODE || element->tag == TAG_DIV) &&
	       spans_lines(element) &&
	       !node_holds_early(element, IS_PREFORMATTED | IS_HEADING | ENDS_BY_ITSELF);
}

static unsigned flags_of(const struct node *element, unsigned hints, unsigned inherited)
{
	return (!(inherited & IN_CODE) && is_code_block(element, hints) ? NODE_CODE : 0) |
	       ((hints & HINT_TEX) || element->tag == TAG_SCRIPT ? NODE_TEX : 0) |
	       (hints & HINT_SPACED ? NODE_SPACED : 0) | (hints & HINT_APART ? NODE_APART : 0);
}

static void mark_children(struct marker *marker, struct node *parent, unsigned inherited);

static void mark_element(struct marker *marker, struct node *element, unsigned inherited)
{
	unsigned hints = hints_of(marker, element);

	note_controls(marker, element);
	if (!(inherited & IN_CODE) && embed_is_wanted(element) &&
	    !is_hidden(marker, element, hints)) {
		element->flags |= NODE_EMBED;
		marker->result.has_embeds = true;
	}
	if (element != marker->tree->root && element != marker->tree->body &&
	    is_furniture(element, hints, inherited & IN_CODE)) {
		element->flags |= NODE_FURNITURE;
		return;
	}
	if (element->tag == TAG_TABLE)
		mark_code_table(element, &marker->sheet);
	element->flags |= flags_of(element, hints, inherited);

	if (element->flags & NODE_CODE)
		inherited |= IN_CODE;
	/* A class may well set the text right again, in a style sheet that we never see. */
	if (hints & HINT_BLANK_TEXT)
		inherited |= IN_BLANK_TEXT;
	else if (inherited && ((hints & HINT_SETS_TEXT) || node_attribute(element, ATTR_CLASS).len))
		inherited &= ~IN_BLANK_TEXT;
	mark_children(marker, element, inherited);

	if (element->tag == TAG_NOSCRIPT) {
		note_size(&marker->noscript, element, count_chars(element));
		element->flags |= NODE_FURNITURE;
	} else if (hints && is_hidden(marker, element, hints)) {
		hide(marker, element);
	} else if (hints & HINT_TAB_LIST) {
		label_tab_panels(marker->tree, element, &marker->sheet);
	}
}

static void mark_children(struct marker *marker, struct node *parent, unsigned inherited)
{
	FOR_EACH_CHILD(child, parent) {
		if (node_is_text(child))
			mark_text(marker, child, inherited);
		else if (!node_is_omitted(child))
			mark_element(marker, child, inherited);
	}
}

static void read_sheets_and_scripts(struct marker *marker)
{
	const struct node *root = marker->tree->root;

	for (const struct node *at = root; at;) {
		const struct node *css = at->tag == TAG_STYLE ? at->first_child : NULL;

		if (css && css->text_len <= SHEET_MAX_BYTES &&
		    !node_attribute_named(at, "media").data)
			sheet_add(&marker->sheet, node_text(css));
		if (at->tag == TAG_SCRIPT &&
		    text_mentions(node_attribute(at, ATTR_SRC), "mathjax katex"))
			marker->typesets_math = true;
		at = at->tag == TAG_NOSCRIPT || at->tag == TAG_TEMPLATE ? node_skip(at, root)
									: node_walk(at, root);
	}
}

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

static void show(struct marker *marker, struct node *node)
{
	for (; node; node = node->parent)
		node->flags &= ~NODE_OMITTED;
	/* Some of what was counted as hidden is now on show, so count again. */
	marker->result.hidden_chars = 0;
	for (node = marker->tree->root; node; node = node_walk(node, marker->tree->root))
		if (node->flags & NODE_HIDDEN)
			marker->result.hidden_chars += (int64_t)count_chars(node);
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

/* A page that shows next to nothing is read as it would look with its scripts run, or off. */
static void rescue_empty_page(struct marker *marker)
{
	const struct largest *noscript = &marker->noscript;

	if (noscript->size <= MAX(marker->hidden.size, HIDDEN_BODY_MIN_CHARS) &&
	    is_all_hidden(marker)) {
		show(marker, marker->hidden.element);
		marker->result.was_all_hidden = true;
	} else if (shown_size(marker->tree, noscript->size) < noscript->size) {
		show(marker, noscript->element);
	} else if (!shown_size(marker->tree, 1)) {
		reveal_controls(marker->tree, marker->tree->body);
	}
}

struct marks marks_apply(struct tree *tree, bool is_whole_page)
{
	AUTO(marker) struct marker marker = { .tree = tree };

	class_hints_init();
	read_sheets_and_scripts(&marker);
	mark_element(&marker, tree->root, 0);
	if (is_whole_page)
		rescue_empty_page(&marker);
	/* Walks start at the body, and look only at what is inside it. */
	if (node_is_omitted(tree->root) || node_is_omitted(tree->body))
		FOR_EACH_CHILD(child, tree->body)
			child->flags |= NODE_HIDDEN;
	return marker.result;
}

bool marks_reveal(struct tree *tree, struct node *furniture)
{
	AUTO(marker) struct marker marker = { .tree = tree };

	/* The walk that marks hidden text does not go into furniture. */
	for (const struct node *at = furniture;; at = at->parent) {
		if (hints_of(&marker, at) & (HINT_HIDDEN | HINT_FOR_SPEECH))
			return false;
		if ((at->flags & NODE_FURNITURE) || !at->parent)
			break;
	}
	furniture->flags &= ~NODE_FURNITURE;
	if (furniture->tag == TAG_SCRIPT || furniture->tag == TAG_STYLE ||
	    furniture->tag == TAG_TEXTAREA)
		furniture->flags |= NODE_CODE;
	mark_children(&marker, furniture, 0);
	return true;
}
