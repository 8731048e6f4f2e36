/* A page's own style elements, as far as their rules for a single class or id go. */
#include "base/buf.h"
#include "extract/marks/hints.h"

/* Larger ones are frameworks, where what is hidden depends on more than we can follow. */
#define SMALL_SHEET_BYTES (4 * KIB)
#define RULE_MAX_BYTES KIB

#define TEXT_HINTS                                                                                 \
	((LOOK_ALL & ~LOOK_CHANGED) | HINT_KEEPS_LINES | HINT_JOINS_LINES | HINT_NUDGED |          \
	 HINT_NOT_STRUCK)

/* A name in a sheet's maps. It is hidden only if no other rule may show it. */
enum { RULE_HIDES = 1, RULE_MAY_SHOW = 2 };

static bool is_name_char(char c)
{
	return ascii_is_alnum(c) || c == '-' || c == '_' || (c & 0x80);
}

/* Notes each class and id in a selector. Only the whole selector can be hidden. */
static void note_selector(struct sheet *sheet, struct span selector, size_t effect)
{
	if (sheet->is_static && effect == RULE_HIDES && selector.len &&
	    ascii_is_alpha(selector.data[0]))
		*span_map_add(&sheet->hiding_selectors, selector) = RULE_HIDES;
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

/* The class in ".name" or "span.name". Empty for any other selector. */
static struct span single_class(struct span selector)
{
	size_t dot = 0, end;

	while (dot < selector.len && ascii_is_alnum(selector.data[dot]))
		dot++;
	/* "del.price" says nothing of the other prices. */
	if (dot == selector.len || selector.data[dot] != '.' ||
	    (dot && !span_is_among_nocase(span_first(selector, dot), "span p div")))
		return SPAN("");
	for (end = dot + 1; end < selector.len && is_name_char(selector.data[end]);)
		end++;
	return end == selector.len ? span_after(selector, dot + 1) : SPAN("");
}

static void note_looks(struct sheet *sheet, struct span selectors, struct span declarations,
		       uint64_t wanted)
{
	uint64_t hints = 0;

	while (selectors.len) {
		struct span name = single_class(css_skip_comments(span_cut(&selectors, ',')));

		if (!name.len)
			continue;
		if (!hints && !(hints = style_hints(declarations) & wanted))
			return;

		size_t *look = span_map_add(&sheet->looks, name);

		*look = hints_cascade(*look, hints);
		name_filter_add(&sheet->look_names, name);
	}
}

static void add_rule(struct sheet *sheet, struct span selectors, struct span declarations,
		     bool conditional)
{
	uint64_t hints = style_hints(declarations);
	bool hides = hints & (HINT_HIDDEN | HINT_FOR_SPEECH);

	if (!conditional)
		note_looks(sheet, selectors, declarations,
			   TEXT_HINTS | HINT_SPACED | HINT_APART | HINT_BOXED);
	if (hides ? conditional : !(hints & HINT_SETS_DISPLAY))
		return;
	while (selectors.len)
		note_selector(sheet, css_skip_comments(span_cut(&selectors, ',')),
			      hides ? RULE_HIDES : RULE_MAY_SHOW);
}

static void add_every_rule(struct sheet *sheet, struct span css)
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

/* Finds the "-" of font-weight, font-style, line-through, vertical-align or pre-wrap, or a like. */
static const char *next_text_property(const char *at, const char *end)
{
	for (size_t step = 16; end - at >= 20; at += step) {
		bytes16 before = bytes16_at(at), dash = bytes16_at(at + 1);
		bytes16 first = bytes16_at(at + 2), second = bytes16_at(at + 3);

		step = bytes16_first((dash == '-') &
				     (((before == 't') & (((first == 'w') & (second == 'e')) |
							  ((first == 's') & (second == 't')))) |
				      ((before == 'e') & (((first == 't') & (second == 'h')) |
							  ((first == 's') & (second == 'p')))) |
				      ((before == 'l') & (first == 'a'))));
		if (step < 16)
			return at + step + 1;
	}
	return NULL;
}

static const char *after_last_brace(const char *start, const char *at)
{
	while (at > start && at[-1] != '{' && at[-1] != '}')
		at--;
	return at;
}

/* Most of a page's bytes can be style, so only the rules that set text are read. */
static void add_text_rules(struct sheet *sheet, struct span css)
{
	const char *at = css.data, *end = at + css.len;

	for (const char *found; (found = next_text_property(at, end));) {
		const char *open = memrchr(at, '{', (size_t)(found - at));
		const char *close = memchr(found, '}', (size_t)(end - found)) ?: end;

		if (open && close - open <= RULE_MAX_BYTES) {
			const char *start = after_last_brace(at, open);

			note_looks(sheet, (struct span){ start, (size_t)(open - start) },
				   (struct span){ open + 1, (size_t)(close - open - 1) },
				   TEXT_HINTS);
		}
		at = close;
	}
}

/* What follows a block of rules, which ends at the first closing brace that follows another. */
static struct span after_rules(struct span css)
{
	do {
		span_cut(&css, '}');
		css = css_skip_comments(css);
	} while (css.len && css.data[0] != '}');
	return span_after(css, css.len > 0);
}

static void add_unconditional_text_rules(struct sheet *sheet, struct span css)
{
	while (css.len) {
		add_text_rules(sheet, span_cut(&css, '@'));
		if (span_starts(css, "media"))
			css = after_rules(css);
	}
}

void sheet_add(struct sheet *sheet, struct span css)
{
	if (css.len <= SMALL_SHEET_BYTES || sheet->is_static)
		add_every_rule(sheet, css);
	else
		add_unconditional_text_rules(sheet, css);
}

bool sheet_hides(const struct span_map *names, struct span name)
{
	return span_map_get(names, name) == RULE_HIDES;
}

bool sheet_hides_by_tag(const struct sheet *sheet, const struct node *element, struct span classes)
{
	if (!sheet->hiding_selectors.count || element->tag == TAG_UNKNOWN)
		return false;

	AUTO(buf) struct buf selector = { 0 };

	for (struct span name; next_word(&classes, &name);) {
		buf_set_len(&selector, 0);
		buf_addf(&selector, "%.*s.%.*s", SPAN_ARGS(node_name(element)), SPAN_ARGS(name));
		if (sheet_hides(&sheet->hiding_selectors, buf_span(&selector)) &&
		    !(span_map_get(&sheet->classes, name) & RULE_MAY_SHOW))
			return true;
	}
	return false;
}

void sheet_release(struct sheet *sheet)
{
	span_map_release(&sheet->hiding_selectors);
	span_map_release(&sheet->classes);
	span_map_release(&sheet->ids);
	span_map_release(&sheet->looks);
}
