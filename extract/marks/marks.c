/* The walk that marks a page. */
#include "extract/common/text.h"
#include "extract/html/embeds.h"
#include "extract/marks/marker.h"

/* Longer text is moved for the layout's sake, and is no index or power. */
#define NUDGED_MAX_BYTES 4
#define SCRIPT_MAX_BYTES 64

/* What an element hands down. */
enum { IN_CODE = 1, IN_BLANK_TEXT = 2, IN_LINES = 4 };

static void marker_release(struct marker *marker)
{
	sheet_release(&marker->sheet);
	span_map_release(&marker->controlled_ids);
	buf_release(&marker->scratch);
}
DEFINE_AUTO_RELEASE(marker)

static uint64_t role_hints(const struct node *element, struct span role)
{
	if (span_is_among_nocase(role, "dialog alertdialog menu region"))
		return is_closed_pop_up(element) ? HINT_HIDDEN_CLASS : 0;
	if (span_equals_nocase(role, "tablist"))
		return HINT_TAB_LIST | HINT_SPACED;
	if (span_equals_nocase(role, "heading"))
		return HINT_HEADING;
	if (span_equals_nocase(role, "row"))
		return HINT_SPACED;
	if (span_is_among_nocase(role, "note doc-notice doc-tip"))
		return HINT_NOTE;
	return span_is_among_nocase(role, "table grid treegrid") ? HINT_TABLE : 0;
}

uint64_t hints_of(const struct marker *marker, const struct node *element)
{
	uint64_t hints = 0, own = 0;

	for (size_t i = 0; i < element->attribute_count; i++) {
		struct span value = attribute_value(&element->attributes[i]);

		switch (element->attributes[i].id) {
		case ATTR_CLASS:
			hints |= class_hints(value, &marker->sheet);
			if (sheet_hides_by_tag(&marker->sheet, element, value))
				hints |= HINT_HIDDEN_BY_SHEET;
			break;
		case ATTR_STYLE:
			own = style_hints(value);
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
			hints |= role_hints(element, value);
			break;
		case ATTR_DATA_CFEMAIL:
			hints |= HINT_MASKED;
			break;
		default:
			break;
		}
	}
	if (element->tag == TAG_DIALOG && !node_attribute_named(element, "open").data)
		hints |= HINT_HIDDEN;
	return hints_cascade(hints, own);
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
	if (inherited & IN_LINES)
		node->flags |= NODE_LINES;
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

static bool is_code_block(const struct node *element, uint64_t hints)
{
	if (node_is(element, IS_PREFORMATTED) || element->tag == TAG_TEXTAREA ||
	    (element->tag == TAG_CODE && is_tree_view(element)) ||
	    ((hints & (HINT_SIGNATURE | HINT_DIAGRAM | HINT_FRAGMENT)) &&
	     is_listing(element, hints)))
		return true;
	if (element->tag == TAG_CODE && node_is(element->parent, IS_BLOCK) &&
	    node_is_alone(element))
		hints |= element->parent->tag == TAG_DIV || node_find(element, TAG_BR) ? HINT_CODE
										       : 0;
	return (hints & HINT_CODE) && (element->tag == TAG_CODE || element->tag == TAG_DIV) &&
	       spans_lines(element) &&
	       !node_holds_early(element, IS_PREFORMATTED | IS_HEADING | ENDS_BY_ITSELF);
}

static unsigned flags_of(const struct node *element, uint64_t hints, unsigned inherited)
{
	return (!(inherited & IN_CODE) && is_code_block(element, hints) ? NODE_CODE : 0) |
	       ((hints & HINT_TEX) || element->tag == TAG_SCRIPT ? NODE_TEX : 0) |
	       ((hints & HINT_SPACED) || element->tag == TAG_BUTTON ? NODE_SPACED : 0) |
	       (hints & HINT_APART ? NODE_APART : 0) | (hints & HINT_BOXED ? NODE_BOXED : 0);
}

static bool may_be_index(const struct node *element, uint64_t hints)
{
	size_t most = hints & HINT_NUDGED ? NUDGED_MAX_BYTES : SCRIPT_MAX_BYTES;
	size_t size = node_text_size(element, most);
	bool needs_neighbour = (hints & HINT_NUDGED) || node_is(element->parent, IS_BLOCK);

	return size && size < most && !node_is(element, IS_BLOCK) &&
	       !(needs_neighbour && node_is_alone(element));
}

static uint8_t look_of(const struct node *element, uint64_t hints)
{
	unsigned look = hints & LOOK_ALL;

	/* Two rules disagree. */
	if ((look & LOOK_BOLD) && (look & LOOK_NOT_BOLD))
		look &= ~(LOOK_BOLD | LOOK_NOT_BOLD);
	if ((look & LOOK_ITALIC) && (look & LOOK_NOT_ITALIC))
		look &= ~(LOOK_ITALIC | LOOK_NOT_ITALIC);
	/* The blocks inside a box have rules of their own, mostly in sheets that we never see. */
	if ((look & (LOOK_BOLD | LOOK_ITALIC)) && node_holds_early(element, IS_BLOCK))
		look &= ~(LOOK_BOLD | LOOK_ITALIC);
	if ((look & (LOOK_RAISED | LOOK_LOWERED)) && !may_be_index(element, hints))
		look &= ~(LOOK_RAISED | LOOK_LOWERED);
	return (uint8_t)look;
}

static unsigned hand_down(const struct node *element, uint64_t hints, unsigned inherited)
{
	if (element->flags & NODE_CODE)
		inherited |= IN_CODE;
	if (hints & HINT_JOINS_LINES)
		inherited &= ~IN_LINES;
	else if (hints & HINT_KEEPS_LINES)
		inherited |= IN_LINES;
	/* A class may well set the text right again, in a style sheet that we never see. */
	if (hints & HINT_BLANK_TEXT)
		inherited |= IN_BLANK_TEXT;
	else if ((inherited & IN_BLANK_TEXT) &&
		 ((hints & HINT_SETS_TEXT) || node_attribute(element, ATTR_CLASS).len))
		inherited &= ~IN_BLANK_TEXT;
	return inherited;
}

static bool starts_with_switch(const struct node *box)
{
	const struct node *first = box->tag == TAG_DIV ? node_first_solid(box) : NULL;

	return first && (first->tag == TAG_INPUT || first->tag == TAG_BUTTON);
}

/* What an element is may depend on which of its children are on show. */
static void mark_shown(struct marker *marker, struct node *element, uint64_t hints)
{
	if (hints & LOOK_ALL)
		element->look |= look_of(element, hints);
	if (element->tag == TAG_TD || element->tag == TAG_TH)
		label_icons(marker, element);
	else if (hints & HINT_TAB_LIST)
		label_tab_panels(marker, element);
	else if (element->flags & NODE_CODE)
		mark_listing(marker, element, hints);
	else if ((hints & HINT_TABLE) && marker->depth < REARRANGE_MAX_DEPTH)
		build_table_from_roles(marker, element);
	else if ((hints & HINT_NOTE) || element->alert)
		mark_alert(element);
	else if (element->tag == TAG_BUTTON && names_request_or_reply(element))
		join_entry_line(element);
	else if (element->tag == TAG_UL)
		unlist_sections(element, hints);
	else if (starts_with_switch(element))
		label_switched_panels(marker, element);
}

static void mark_children(struct marker *marker, struct node *parent, unsigned inherited);

/* Returns the element's hints. */
static uint64_t mark_element(struct marker *marker, struct node *element, unsigned inherited)
{
	uint64_t hints = hints_of(marker, element);

	if (element->tag == TAG_UNKNOWN || element->tag == TAG_A || element->tag == TAG_INPUT ||
	    (hints & (HINT_HEADING | HINT_MASKED | HINT_RENDERED_MATH | HINT_EMOJI)))
		replace_stand_in(marker->tree, element, hints);
	if ((hints & (HINT_NOT_FOR_SPEECH | HINT_FURNITURE)) && is_unclosed_icon(element))
		hints = (hints & ~(HINT_NOT_FOR_SPEECH | HINT_FURNITURE)) | LOOK_NOT_ITALIC;
	note_controls(marker, element);
	if (!(inherited & IN_CODE) && embed_is_wanted(element) &&
	    !is_hidden(marker, element, hints)) {
		element->flags |= NODE_EMBED;
		marker->result.has_embeds = true;
	}
	if (element != marker->tree->root && element != marker->tree->body &&
	    is_furniture(element, hints, inherited & IN_CODE))
		element->flags |= NODE_FURNITURE;
	if (node_is_omitted(element))
		return 0;
	element->flags |= flags_of(element, hints, inherited);
	if (element->tag == TAG_TABLE)
		mark_code_table(element, &marker->sheet);
	else if ((hints & HINT_GRID) && marker->depth < REARRANGE_MAX_DEPTH)
		build_table_from_grid(marker->tree, element);

	size_t landmarks = marker->landmarks;

	marker->landmarks += element->tag == TAG_MAIN ||
			     (element->tag == TAG_H1 && marker->tree->tag_counts[TAG_H1] == 1);
	mark_children(marker, element, hand_down(element, hints, inherited));
	/* While a dialog is open, the page behind it is kept from screen readers alone. */
	if ((hints & HINT_NOT_FOR_SPEECH) && marker->landmarks > landmarks &&
	    !node_attribute(element, ATTR_ROLE).len && !is_named_like_overlay(element))
		hints &= ~HINT_NOT_FOR_SPEECH;

	if (element->tag == TAG_NOSCRIPT) {
		note_size(&marker->noscript, element, count_chars(element));
		element->flags |= NODE_FURNITURE;
		return 0;
	}
	mark_shown(marker, element, hints);
	if (hints && is_hidden(marker, element, hints))
		hide(marker, element);
	else if (element->tag == TAG_TABLE)
		lift_heading_from_table(element);
	return hints;
}

void mark_button_as_text(struct marker *marker, struct node *button)
{
	if (is_hidden(marker, button, hints_of(marker, button)))
		return;
	button->flags &= ~NODE_FURNITURE;
	mark_children(marker, button, hand_down(button, hints_of(marker, button), 0));
}

static void mark_children(struct marker *marker, struct node *parent, unsigned inherited)
{
	uint64_t hints = 0;

	marker->depth++;
	FOR_EACH_CHILD(child, parent) {
		if (node_is_omitted(child))
			continue;
		if (node_is_text(child))
			mark_text(marker, child, inherited);
		else
			hints |= mark_element(marker, child, inherited);
		hints |= !node_is_text(child) && is_flat_list(child) ? HINT_FLAT_LIST : 0;
	}
	if (hints & HINT_FLOATS_RIGHT)
		put_aside_after_heading(marker, parent);
	if (--marker->depth < REARRANGE_MAX_DEPTH && (hints & HINT_FLAT_LIST))
		nest_flat_lists(marker->tree, parent);
}

static bool is_for_screens(const struct node *style)
{
	struct span media = span_trim(node_attribute_named(style, "media"));

	return !media.len || span_is_among_nocase(media, "all screen");
}

/* Returns whether some template has a part to put in place. */
static bool read_sheets_and_scripts(struct marker *marker)
{
	const struct node *root = marker->tree->root;
	bool needs_assembly = false;

	for (const struct node *at = root; at;) {
		const struct node *css = at->tag == TAG_STYLE ? at->first_child : NULL;

		if (css && is_for_screens(at))
			sheet_add(&marker->sheet, node_text(css));
		if (at->tag == TAG_SCRIPT &&
		    text_mentions(node_attribute(at, ATTR_SRC), "mathjax katex"))
			marker->typesets_math = true;
		needs_assembly |= at->tag == TAG_TEMPLATE && is_to_be_assembled(at);
		at = at->tag == TAG_NOSCRIPT || at->tag == TAG_TEMPLATE ? node_skip(at, root)
									: node_walk(at, root);
	}
	return needs_assembly;
}

struct marks marks_apply(struct tree *tree, bool is_whole_page)
{
	AUTO(marker) struct marker marker = { .tree = tree, .sheet.is_static = !is_whole_page };

	class_hints_init();
	if (read_sheets_and_scripts(&marker))
		assemble(&marker);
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
