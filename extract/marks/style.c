/* As much of CSS as it takes to tell that text is hidden. */
#include "extract/common/text.h"
#include "extract/marks/hints.h"

#define OFF_SCREEN_PX 999
#define UNREADABLE_PX 2
#define EM_PX 16
#define FAINT 0.05
#define CLEAR 0x1000000

/* A name in a sheet's maps. It is hidden only if no other rule may show it. */
enum { RULE_HIDES = 1, RULE_MAY_SHOW = 2 };

/* Properties that hide only together. */
struct style {
	unsigned hints;
	bool tiny, clips, animated, paints_text;
	struct span color, background;
};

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
	if (span_is_among_nocase(span_after(value, i), "em rem vw vh"))
		number *= EM_PX;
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

static unsigned display_hints(struct span value)
{
	if (span_equals_nocase(value, "none"))
		return HINT_HIDDEN;
	if (span_is_among_nocase(value, "flex inline-flex grid"))
		return HINT_SETS_DISPLAY | HINT_SPACED;
	return HINT_SETS_DISPLAY | (span_equals_nocase(value, "block") ? HINT_APART : 0);
}

static void read_declaration(struct style *style, struct span name, struct span value)
{
#define IS(property) (name.len == sizeof(property) - 1 && span_starts_nocase(name, property))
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
	} else if (IS("white-space")) {
		style->hints |= span_equals_nocase(value, "pre") ? HINT_CODE : 0;
	}
#undef IS
}

static struct span without_leading_comments(struct span text)
{
	while (text = span_trim(text), text.len >= 2 && memcmp(text.data, "/*", 2) == 0) {
		const char *end = span_find(span_after(text, 2), "*/");

		text = span_after(text, end ? (size_t)(end - text.data) + 2 : text.len);
	}
	return text;
}

unsigned style_hints(struct span declarations)
{
	struct style style = { 0 };

	while (declarations.len) {
		struct span value = span_cut(&declarations, ';');
		struct span name = without_leading_comments(span_cut(&value, ':'));

		read_declaration(&style, name, without_leading_comments(span_cut(&value, '!')));
	}
	if (style.tiny && style.clips)
		style.hints |= HINT_HIDDEN;
	if (style.animated)
		style.hints &= ~HINT_FADED;
	if (style.color.len && !style.paints_text && is_lost_in(style.color, style.background))
		style.hints |= HINT_BLANK_TEXT;
	else if (style.color.len)
		style.hints |= HINT_SETS_TEXT;
	return style.hints;
}

static bool is_name_char(char c)
{
	return ascii_is_alnum(c) || c == '-' || c == '_' || (c & 0x80);
}

/* Notes each class and id in a selector. Only one that is the whole selector can be hidden. */
static void note_selector(struct sheet *sheet, struct span selector, size_t effect)
{
	for (size_t i = 0; i < selector.len; i++) {
		struct span name = { selector.data + i + 1, 0 };

		if (selector.data[i] != '.' && selector.data[i] != '#')
			continue;
		while (i + 1 + name.len < selector.len && is_name_char(name.data[name.len]))
			name.len++;
		if (effect == RULE_MAY_SHOW || name.len + 1 == selector.len)
			*span_map_add(selector.data[i] == '.' ? &sheet->classes : &sheet->ids,
				      name) |= effect;
	}
}

static void add_rule(struct sheet *sheet, struct span selectors, struct span declarations,
		     bool conditional)
{
	unsigned hints = style_hints(declarations);
	bool hides = hints & (HINT_HIDDEN | HINT_FOR_SPEECH);

	if (hides ? conditional : !(hints & HINT_SETS_DISPLAY))
		return;
	while (selectors.len)
		note_selector(sheet, without_leading_comments(span_cut(&selectors, ',')),
			      hides ? RULE_HIDES : RULE_MAY_SHOW);
}

void sheet_add(struct sheet *sheet, struct span css)
{
	size_t depth = 0; /* of @media and the like */

	while (css.len) {
		struct span rest = span_cut(&css, '}');
		size_t whole = rest.len;
		struct span selectors = span_cut(&rest, '{');

		if (selectors.len == whole) {
			depth -= depth > 0;
			continue;
		}
		for (; rest.len && memchr(rest.data, '{', rest.len); depth++)
			selectors = span_cut(&rest, '{');
		add_rule(sheet, selectors, rest, depth > 0);
	}
}

bool sheet_hides(const struct span_map *names, struct span name)
{
	return span_map_get(names, name) == RULE_HIDES;
}

void sheet_release(struct sheet *sheet)
{
	span_map_release(&sheet->classes);
	span_map_release(&sheet->ids);
}
