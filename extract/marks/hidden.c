/* What no reader sees. */
#include "extract/common/text.h"
#include "extract/marks/marker.h"

/* A box with blocks in it, and this much text, is a section of the page. */
#define SECTION_MIN_BYTES 400

size_t count_chars(const struct node *node)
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

void hide(struct marker *marker, struct node *node)
{
	size_t chars = count_chars(node);

	node->flags |= NODE_HIDDEN;
	marker->result.hidden_chars += (int64_t)chars;
	note_size(&marker->hidden, node, chars);
}

bool is_closed_pop_up(const struct node *element)
{
	struct span classes = node_attribute(element, ATTR_CLASS);

	for (struct span name; next_word(&classes, &name);)
		if ((span_ends(name, "-hidden") || span_ends(name, "-hide")) &&
		    !text_mentions(name, "overflow scrollbar : -sm- -md- -xs- mobile print"))
			return true;
	return false;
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

static bool is_out_of_sight(const struct marker *marker, const struct node *element, uint64_t hints)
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

bool is_hidden(const struct marker *marker, const struct node *element, uint64_t hints)
{
	return is_out_of_sight(marker, element, hints) && !is_source_of_drawing(element) &&
	       !((hints & HINT_RENDERED_MATH) && !(hints & HINT_HIDDEN)) &&
	       ((hints & HINT_FOR_SPEECH) || !is_folded(element, hints, &marker->controlled_ids));
}
