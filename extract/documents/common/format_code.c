#include "extract/documents/common/format_code.h"

#include "base/utf8.h"

static void add_piece(struct format_section *section, enum piece_kind kind, struct span text)
{
	if (section->count < LENGTH(section->pieces) && text.len)
		section->pieces[section->count++] = (struct format_piece){ kind, text };
	section->is_date |= kind >= PIECE_DATE;
}

static struct span take_character(struct span *rest)
{
	return span_take(rest, utf8_first(*rest, 1).len);
}

/* A currency with its locale, a condition, an elapsed time, or else a colour. */
static void read_bracketed(struct format_section *section, struct span inside)
{
	if (span_starts(inside, "$")) {
		inside = span_after(inside, 1);
		add_piece(section, PIECE_TEXT, span_cut(&inside, '-'));
	} else if (inside.len && strchr("<>=", inside.data[0])) {
		section->condition = inside;
	} else if (span_is_among_nocase(inside, "h hh m mm s ss")) {
		add_piece(section, PIECE_ELAPSED, inside);
	}
}

static size_t run_length(struct span text)
{
	size_t len = 1;

	while (len < text.len && ascii_lower(text.data[len]) == ascii_lower(text.data[0]))
		len++;
	return len;
}

/* Of "ggge", a year of an East Asian era, or 0. The common year is given in its place. */
static size_t era_length(struct span code)
{
	size_t len = span_starts_nocase(code, "g") ? run_length(code) : 0;

	if (!span_starts(span_after(code, len), "e"))
		return 0;
	len += run_length(span_after(code, len));
	return len < code.len && !ascii_is_alpha(code.data[len]) && span_find(code, "m") ? len : 0;
}

static void read_bare(struct format_section *section, struct span *code)
{
	char c = ascii_lower(code->data[0]);

	if (span_starts_nocase(*code, "General"))
		add_piece(section, PIECE_GENERAL, span_take(code, strlen("General")));
	else if (span_starts_nocase(*code, "AM/PM") || span_starts_nocase(*code, "A/P"))
		add_piece(section, PIECE_HALF_DAY, span_take(code, code->data[1] == '/' ? 3 : 5));
	else if (span_starts_nocase(*code, "E+") || span_starts_nocase(*code, "E-"))
		add_piece(section, PIECE_EXPONENT, span_take(code, 2));
	else if (strchr("ymdhs", c) || span_starts_nocase(*code, "aaa"))
		add_piece(section, PIECE_DATE, span_take(code, run_length(*code)));
	else if (span_take(code, era_length(*code)).len)
		add_piece(section, PIECE_DATE, SPAN("yyyy"));
	else if (c == '@')
		add_piece(section, PIECE_GENERAL, span_take(code, 1));
	else
		add_piece(section,
			  strchr("0#?", c)    ? PIECE_DIGIT
			  : strchr(".,%/", c) ? PIECE_SIGN
					      : PIECE_TEXT,
			  take_character(code));
}

void format_section_read(struct format_section *section, struct span *code)
{
	section->count = section->condition.len = 0;
	section->is_date = false;
	while (code->len) {
		if (!strchr(";\"\\[_*", code->data[0])) {
			read_bare(section, code);
			continue;
		}

		char c = span_take(code, 1).data[0];

		if (c == ';')
			return;
		if (c == '"')
			add_piece(section, PIECE_TEXT, span_cut(code, '"'));
		else if (c == '\\')
			add_piece(section, PIECE_TEXT, take_character(code));
		else if (c == '[')
			read_bracketed(section, span_cut(code, ']'));
		else /* padding */
			take_character(code);
	}
}
