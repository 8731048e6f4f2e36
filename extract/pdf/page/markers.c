#include "extract/pdf/page/markers.h"

#include "base/utf8.h"

#define NUMBER_MAX_DIGITS 3

static size_t count_of(struct span text, const char *bytes, size_t most)
{
	size_t count = 0;

	while (count < MIN(text.len, most) && text.data[count] && strchr(bytes, text.data[count]))
		count++;
	return count;
}

static size_t count_digits(struct span text)
{
	return count_of(text, "0123456789", NUMBER_MAX_DIGITS);
}

/* A font of signs may have a bullet at any of the private codes. */
bool pdf_is_bullet(struct span word)
{
	return span_is_among(word, "• ◦ ▪ ■ ● ○ ‣ ∙ · ▫ □ ❑ ➢ ➤ ► ▶ ❖ ◆ ♦ ⁃ ・") ||
	       (word.len == 3 && span_starts(word, "\xEF") && (uint8_t)word.data[1] <= 0x83);
}

static enum pdf_marker_kind kind_of(struct span word)
{
	struct span inner = span_after(word, span_starts(word, "(") || span_starts(word, "["));
	size_t digits = count_digits(inner), roman = count_of(inner, "ivx", 5);
	size_t label = digits ?: roman ?: count_of(inner, "abcdefghjklmnopqrstuwyz", 1);
	struct span end = span_after(inner, label);

	if (pdf_is_bullet(word) || span_is_among(word, "- – * −"))
		return PDF_BULLET;
	if (span_is_among(word, "☐ ☑ ☒"))
		return PDF_TASK;
	if (span_starts(word, "["))
		return digits && span_equals(end, "]") ? PDF_CITATION : PDF_UNMARKED;
	if (!label || !(span_equals(end, ")") || (span_equals(end, ".") && inner.len == word.len)))
		return PDF_UNMARKED;
	return digits && inner.len == word.len ? PDF_NUMBER : PDF_LABEL;
}

bool pdf_is_marker(struct span word)
{
	return kind_of(word) != PDF_UNMARKED;
}

struct pdf_marker pdf_marker_of(struct span line)
{
	struct span rest = line, word = span_cut(&rest, ' '), first = utf8_first(line, 1);

	if (span_starts(line, "[x] ") || span_starts(line, "[ ] "))
		return (struct pdf_marker){ PDF_TASK, 3 };
	if (pdf_is_bullet(first) && line.len > first.len &&
	    (word.len == first.len || !span_equals(first, "·")))
		return (struct pdf_marker){ PDF_BULLET, first.len };
	return rest.len ? (struct pdf_marker){ kind_of(word), word.len } : (struct pdf_marker){ 0 };
}

int pdf_section_depth(struct span line)
{
	struct span number = span_cut(&line, ' ');
	int depth = 0;

	if (!line.len || number.len > 12)
		return 0;
	for (bool has_dot = span_find(number, "."); number.len; depth++) {
		struct span part = span_cut(&number, '.');
		size_t capitals = depth || !has_dot ? 0
						    : MAX(count_of(part, "IVX", 5),
							  count_of(part, "ABCDEFGH", 1));

		if (!part.len || part.len != (capitals ?: MIN(count_digits(part), 2)))
			return 0;
	}
	return depth;
}

bool pdf_is_caption(struct span line)
{
	struct span word = span_cut(&line, ' '), number = span_first(span_cut(&line, ' '), 4);
	bool is_numbered =
		count_of(number, "IVX", 1) > 0 && count_of(number, "IVX.:", 4) == number.len;

	for (size_t i = 0; i < number.len; i++)
		is_numbered |= ascii_is_digit(number.data[i]) || (i && number.data[i] == '-');
	return is_numbered &&
	       span_is_among_nocase(
		       word,
		       "table tab. figure fig. fig exhibit chart graph listing tabelle abbildung abb. "
		       "tableau tabla cuadro figura tabella tabel tabela Таблица Рис. 表 图 図");
}

bool pdf_ends_sentence(struct span text)
{
	static const char *const endings[] = { ".",  "!",  "?",	 ":",  ".\"",
					       ".”", ".)", "。", "！", "？" };

	FOR_EACH(ending, endings)
		if (span_ends(text, *ending))
			return true;
	return false;
}

bool pdf_has_leader(struct span text)
{
	return span_find(text, ". . . . .") || span_find(text, ".....") || span_find(text, "………");
}
