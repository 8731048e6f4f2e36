/* Bold, italic, struck, raised and lowered text, whether a tag or a style makes it so. */
#include "extract/markdown/converter.h"

const uint8_t tag_looks[TAG_COUNT] = {
	[TAG_B] = LOOK_BOLD,	 [TAG_STRONG] = LOOK_BOLD, [TAG_I] = LOOK_ITALIC,
	[TAG_EM] = LOOK_ITALIC,	 [TAG_DFN] = LOOK_ITALIC,  [TAG_VAR] = LOOK_ITALIC,
	[TAG_S] = LOOK_STRUCK,	 [TAG_DEL] = LOOK_STRUCK,  [TAG_STRIKE] = LOOK_STRUCK,
	[TAG_SUP] = LOOK_RAISED, [TAG_SUB] = LOOK_LOWERED,
};

static const struct {
	enum look look, undone_by;
	enum style style;
} styles[] = {
	{ LOOK_BOLD, LOOK_NOT_BOLD, STYLE_STRONG },
	{ LOOK_ITALIC, LOOK_NOT_ITALIC, STYLE_EMPHASIS },
	{ LOOK_STRUCK, 0, STYLE_STRIKE },
	{ LOOK_RAISED, 0, STYLE_SUPERSCRIPT },
	{ LOOK_LOWERED, LOOK_RAISED, STYLE_SUBSCRIPT },
};

static void convert_as(struct converter *c, const struct node *element, unsigned look,
		       void (*convert)(struct converter *, const struct node *))
{
	struct inline_text *text = c->text;
	unsigned muted = text->muted;
	size_t begun = 0;

	FOR_EACH(each, styles) {
		if (!(look & each->undone_by))
			begun += (look & each->look) && inline_begin_style(text, each->style);
		else if (memchr(text->wanted, each->style, text->wanted_count))
			text->muted |= 1U << each->style;
	}
	convert(c, element);
	while (begun--)
		inline_end_style(text);
	text->muted = muted;
}

void convert_children_as(struct converter *c, const struct node *parent, unsigned look)
{
	convert_as(c, parent, look, convert_children);
}

/* Without its tags, "10<sup>3</sup>" would read as 103; an ordinal or a sign loses nothing. */
static bool reads_well_unraised(const struct converter *c, const struct node *element)
{
	const struct node *only = node_only_child(element);
	struct span text = only && node_is_text(only) ? span_trim(node_text(only)) : SPAN("");

	return span_is_among_nocase(text, "® ™ © * † ‡ $") ||
	       (span_is_among_nocase(text, "st nd rd th") && ascii_is_digit(c->text->last));
}

void convert_with_look(struct converter *c, const struct node *element)
{
	unsigned look = element->look | tag_looks[element->tag];

	if ((look & LOOK_RAISED) && convert_footnote_marker(c, element))
		return;
	if ((look & LOOK_RAISED) && reads_well_unraised(c, element))
		look &= ~LOOK_RAISED;
	/* A link takes these inside it, where a part may undo them without cutting it in two. */
	if (element->tag == TAG_A)
		look &= ~LOOKS_WITHIN_LINK;
	convert_as(c, element, look, convert_element);
}
