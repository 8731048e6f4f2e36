/* As much of CSS's declarations as it takes to tell that text is hidden, and how it is set. */
#include "extract/common/text.h"
#include "extract/marks/hints.h"

#define OFF_SCREEN_PX 999
#define UNREADABLE_PX 2
#define GAP_PX 3
#define EM_PX 16
#define FAINT 0.05
#define BOLD_WEIGHT 600
#define CLEAR 0x1000000

/* Properties that say something only together. */
struct style {
	uint64_t hints;
	bool tiny, clips, animated, paints_text;
	bool is_relative, is_resized, is_monospace, keeps_spaces;
	double offset, lift; /* upwards: by its position, and by its alignment */
	struct span color, background;
};

/* Roughly, and 1 for pixels, points and what is no unit of length. */
static double pixels_in(struct span unit)
{
	static const struct {
		const char *names;
		double pixels;
	} units[] = {
		{ "em rem pc ic lh rlh cap", EM_PX },
		{ "vw vh vmin vmax vi vb dvw dvh svw svh lvw lvh cqw cqh cqi cqb cqmin cqmax",
		  EM_PX },
		{ "ex ch", EM_PX / 2.0 },
		{ "in", 96 },
		{ "cm", 38 },
		{ "mm", 3.8 },
	};

	if (unit.len && !span_equals(unit, "px"))
		FOR_EACH(each, units)
			if (span_is_among_nocase(unit, each->names))
				return each->pixels;
	return 1;
}

/* A length in pixels, roughly, or a plain number. `otherwise` if there is no number. */
static double number_of(struct span value, double otherwise)
{
	bool negative = span_starts(value, "-");
	double number = 0, scale = 1;
	bool in_fraction = false;
	size_t i = negative;

	for (; i < value.len && (ascii_is_digit(value.data[i]) || value.data[i] == '.'); i++) {
		if (value.data[i] == '.') {
			in_fraction = true;
			continue;
		}
		number = number * 10 + (value.data[i] - '0');
		scale *= in_fraction ? 10 : 1;
	}
	if (i == negative)
		return otherwise;
	number *= pixels_in(span_after(value, i));
	return (negative ? -number : number) / scale;
}

/* 0xRRGGBB, CLEAR, or -1 for a colour that we cannot read. */
static long color_of(struct span value)
{
	AUTO_FREE char *text = span_dup(value);
	long color = 0;

	if (span_is_among_nocase(value, "white black transparent"))
		return ascii_lower(*text) == 'w' ? 0xFFFFFF : ascii_lower(*text) == 'b' ? 0 : CLEAR;
	if (*text == '#' && (value.len == 4 || value.len == 7)) {
		color = strtol(text + 1, NULL, 16);
		return value.len == 7
			       ? color
			       : ((color & 0xF00) << 8 | (color & 0xF0) << 4 | (color & 0xF)) *
					 0x11;
	}
	if (!span_starts_nocase(span_cut(&value, '('), "rgb"))
		return -1;
	for (int i = 0; i < 3; i++) {
		double part = number_of(span_trim(span_cut(&value, ',')), -1);

		if (!(part >= 0 && part <= 0xFF))
			return -1;
		color = color << 8 | (long)part;
	}

	double alpha = number_of(span_trim(value), 1);

	return alpha < FAINT ? CLEAR : alpha < 1 ? -1 : color;
}

static bool is_lost_in(struct span color, struct span background)
{
	long text = color_of(color);

	if (text == CLEAR || !background.len)
		return text == CLEAR;
	if (text >= 0)
		return text == color_of(background);
	return color.len == background.len &&
	       !span_is_among_nocase(color, "inherit initial unset revert") &&
	       strncasecmp(color.data, background.data, color.len) == 0;
}

static uint64_t display_hints(struct span value)
{
	if (span_equals_nocase(value, "none"))
		return HINT_HIDDEN;
	if (span_equals_nocase(value, "inline-block"))
		return HINT_SETS_DISPLAY | HINT_BOXED;
	if (span_is_among_nocase(value, "flex inline-flex grid inline-grid table-row"))
		return HINT_SETS_DISPLAY | HINT_SPACED;
	return HINT_SETS_DISPLAY |
	       (span_is_among_nocase(value, "block table-cell list-item") ? HINT_APART : 0);
}

static uint64_t weight_hints(struct span value)
{
	double weight = number_of(value, 0);

	if (weight >= BOLD_WEIGHT || span_starts_nocase(value, "bold"))
		return LOOK_BOLD;
	return weight > 0 || span_is_among_nocase(value, "normal lighter") ? LOOK_NOT_BOLD : 0;
}

static uint64_t slant_hints(struct span value)
{
	if (span_equals_nocase(value, "italic") || span_starts_nocase(value, "oblique"))
		return LOOK_ITALIC;
	return span_equals_nocase(value, "normal") ? LOOK_NOT_ITALIC : 0;
}

/* In the shorthand, weight and slant come before the size, which has a unit. */
static uint64_t font_hints(struct span value)
{
	uint64_t hints = 0;
	int64_t weight;

	for (struct span word; next_word(&value, &word);) {
		if (ascii_is_digit(word.data[0]) && !span_to_int(word, &weight))
			break;
		hints |= (weight_hints(word) | slant_hints(word)) & (LOOK_BOLD | LOOK_ITALIC);
	}
	return hints;
}

static void read_alignment(struct style *style, struct span value)
{
	if (span_equals_nocase(value, "super"))
		style->hints |= LOOK_RAISED;
	else if (span_equals_nocase(value, "sub"))
		style->hints |= LOOK_LOWERED;
	else
		style->lift = span_is_among_nocase(value, "top text-top") ? 1 : number_of(value, 0);
}

static void read_white_space(struct style *style, struct span value)
{
	style->keeps_spaces = span_is_among_nocase(value, "pre pre-wrap break-spaces preserve");
	if (span_equals_nocase(value, "pre"))
		style->hints |= HINT_CODE;
	if (style->keeps_spaces || span_is_among_nocase(value, "pre-line preserve-breaks"))
		style->hints |= HINT_KEEPS_LINES;
	else if (span_is_among_nocase(value, "normal nowrap collapse"))
		style->hints |= HINT_JOINS_LINES;
}

#define IS(property) (name.len == sizeof(property) - 1 && span_starts_nocase(name, property))

static void read_text_property(struct style *style, struct span name, struct span value)
{
	if (IS("font-weight")) {
		style->hints = hints_cascade(style->hints, weight_hints(value));
	} else if (IS("font-style")) {
		style->hints = hints_cascade(style->hints, slant_hints(value));
	} else if (IS("font")) {
		style->hints |= font_hints(value);
		style->is_resized = true;
	} else if (IS("font-family")) {
		style->is_monospace = text_mentions(value, "mono courier consolas menlo");
	} else if (IS("text-decoration") || IS("text-decoration-line")) {
		style->hints = hints_cascade(style->hints, text_mentions(value, "line-through")
								   ? LOOK_STRUCK
								   : HINT_NOT_STRUCK);
	} else if (IS("vertical-align") || IS("font-variant-position")) {
		read_alignment(style, value);
	} else if (IS("position")) {
		style->is_relative = span_equals_nocase(value, "relative");
	} else if (IS("bottom")) {
		style->offset = number_of(value, 0);
	} else if (IS("white-space") || IS("white-space-collapse")) {
		read_white_space(style, value);
	} else if (IS("float")) {
		style->hints |= span_equals_nocase(value, "right") ? HINT_APART : 0;
	} else if (IS("margin-right") || IS("padding-left") || IS("padding-right")) {
		style->hints |= number_of(value, 0) >= GAP_PX ? HINT_BOXED : 0;
	} else if (IS("mso-list")) {
		style->hints |= span_find(value, "level") ? HINT_FLAT_LIST : 0;
	}
}

static void read_declaration(struct style *style, struct span name, struct span value)
{
	if (IS("display")) {
		style->hints = (style->hints & ~HINT_HIDDEN) | display_hints(value);
	} else if (IS("visibility")) {
		style->hints |= span_is_among_nocase(value, "hidden collapse") ? HINT_HIDDEN
									       : HINT_SETS_DISPLAY;
	} else if (IS("opacity")) {
		style->hints |= number_of(value, 1) < FAINT ? HINT_FADED : 0;
	} else if (IS("font-size")) {
		style->hints |=
			number_of(value, EM_PX) < UNREADABLE_PX ? HINT_BLANK_TEXT : HINT_SETS_TEXT;
		style->is_resized = true;
	} else if (IS("color")) {
		style->color = value;
	} else if (IS("background") || IS("background-color")) {
		style->background = value;
	} else if (IS("width") || IS("height") || IS("max-width") || IS("max-height")) {
		style->tiny |= number_of(value, EM_PX) <= 1;
	} else if (IS("overflow") || IS("overflow-y")) {
		style->clips = span_is_among_nocase(value, "hidden clip");
	} else if (IS("left") || IS("top") || IS("right") || IS("text-indent") ||
		   IS("margin-left")) {
		if (number_of(value, 0) <= -OFF_SCREEN_PX)
			style->hints |= HINT_FOR_SPEECH;
		else if (IS("top"))
			style->offset = -number_of(value, 0);
		else if (IS("margin-left") && number_of(value, 0) >= GAP_PX)
			style->hints |= HINT_BOXED;
	} else if (IS("clip") || IS("clip-path")) {
		if (text_mentions(value, "rect(0 rect(1px inset(50%) inset(100%) circle(0)"))
			style->hints |= HINT_FOR_SPEECH;
	} else if (IS("transform") || IS("transition") || IS("animation") || IS("will-change")) {
		style->animated = true;
		style->hints |= span_equals_nocase(value, "scale(0)") ? HINT_HIDDEN : 0;
	} else if (IS("background-clip") || IS("-webkit-background-clip")) {
		style->paints_text = true;
	} else if (IS("user-select") || IS("-webkit-user-select")) {
		style->hints |= span_equals_nocase(value, "none") ? HINT_GUTTER : 0;
	} else {
		read_text_property(style, name, value);
	}
}

#undef IS

struct span css_skip_comments(struct span text)
{
	while (text = span_trim(text), text.len >= 2 && memcmp(text.data, "/*", 2) == 0) {
		const char *end = span_find(span_after(text, 2), "*/");

		text = span_after(text, end ? (size_t)(end - text.data) + 2 : text.len);
	}
	return text;
}

uint64_t style_hints(struct span declarations)
{
	struct style style = { 0 };

	while (declarations.len) {
		struct span value = span_cut(&declarations, ';');
		struct span name = css_skip_comments(span_cut(&value, ':'));

		read_declaration(&style, name, css_skip_comments(span_cut(&value, '!')));
	}
	if (style.tiny && style.clips)
		style.hints |= HINT_HIDDEN;
	if (style.animated)
		style.hints &= ~HINT_FADED;
	if (style.color.len && !style.paints_text && is_lost_in(style.color, style.background))
		style.hints |= HINT_BLANK_TEXT;
	else if (style.color.len)
		style.hints |= HINT_SETS_TEXT;
	if (style.keeps_spaces && style.is_monospace)
		style.hints |= HINT_CODE;

	double rise = style.lift + (style.is_relative ? style.offset : 0);

	if (style.is_resized && rise != 0 && !(style.hints & (LOOK_RAISED | LOOK_LOWERED)))
		style.hints |= HINT_NUDGED | (rise > 0 ? LOOK_RAISED : LOOK_LOWERED);
	return style.hints;
}

uint64_t hints_cascade(uint64_t earlier, uint64_t later)
{
	static const uint64_t opposites[] = { LOOK_BOLD | LOOK_NOT_BOLD,
					      LOOK_ITALIC | LOOK_NOT_ITALIC,
					      LOOK_STRUCK | HINT_NOT_STRUCK,
					      HINT_KEEPS_LINES | HINT_JOINS_LINES };

	for (size_t i = 0; later && i < LENGTH(opposites); i++)
		if (later & opposites[i])
			earlier &= ~opposites[i];
	return earlier | later;
}
