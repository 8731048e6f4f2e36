#include "extract/pdf/lines.h"

#include <math.h>
#include <unicode/ubidi.h>
#include <unicode/ustring.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/common/text.h"

/* Gaps between words, in multiples of the font's size. */
#define SPACE_GAP 0.15
#define COLUMN_GAP 2.0

#define CODE_GAP_MAX 80
#define SOFT_HYPHEN "\xC2\xAD"

void pdf_lines_release(struct pdf_lines *lines)
{
	for (size_t i = 0; i < lines->count; i++)
		buf_release(&lines->items[i].text);
	free(lines->items);
	*lines = (struct pdf_lines){ 0 };
}

/* Ligatures are spelled out, or no search would find "office". */
static size_t add_spelling(struct buf *out, struct span text)
{
	static const char *const ligatures[] = { "ff", "fi", "fl", "ffi", "ffl", "st", "st" };
	AUTO(buf) struct buf visible = { 0 };
	size_t characters = 0;

	text_add_line(&visible, text);
	for (struct span rest = buf_span(&visible); rest.len; characters++) {
		uint32_t c = utf8_next(&rest);

		if (c >= 0xFB00 && c < 0xFB00 + LENGTH(ligatures))
			buf_add_string(out, ligatures[c - 0xFB00]);
		else
			utf8_add(out, c);
	}
	if (span_ends(text, SOFT_HYPHEN) && !span_ends(buf_span(out), SOFT_HYPHEN))
		buf_add_char(out, '-');
	return characters;
}

static void add_gap(struct pdf_line *line, double gap)
{
	size_t spaces = (line->space_follows && gap > 0) || gap > SPACE_GAP * line->size;

	if (pdf_line_has_even_widths(line) && gap > line->widest)
		spaces = (size_t)lround(MIN(gap / line->widest, CODE_GAP_MAX));
	line->has_columns |= gap > COLUMN_GAP * line->size;
	buf_add_repeated(&line->text, ' ', spaces);
}

static struct pdf_line *start_line(struct pdf_lines *lines, int page, const struct pdf_box *box)
{
	lines->items = xgrow(lines->items, &lines->capacity, lines->count, sizeof(*lines->items));
	lines->items[lines->count] = (struct pdf_line){
		.box = *box,
		.page = page,
		.first_width = box->right - box->left,
		.narrowest = HUGE_VAL,
	};
	return &lines->items[lines->count++];
}

static void add_word(struct pdf_line *line, const struct pdf_word *word)
{
	const struct pdf_box *box = &word->box;
	AUTO(buf) struct buf text = { 0 };
	size_t characters = add_spelling(&text, span_of(word->text));

	if (characters == 0)
		return;
	if (line->text.len)
		add_gap(line, box->left - line->box.right);
	buf_add_span(&line->text, buf_span(&text));
	if (characters > line->longest) {
		line->longest = characters;
		line->size = pdf_height(box);
		line->box.top = box->top;
		line->box.bottom = box->bottom;
	}
	line->box.left = MIN(line->box.left, box->left);
	line->box.right = MAX(line->box.right, box->right);
	line->space_follows = word->space_follows;
	line->narrowest = MIN(line->narrowest, word->narrowest);
	line->widest = MAX(line->widest, word->widest);
}

/* A page shows Hebrew and Arabic as they are seen, and text holds them as they are read. */
static void put_in_logical_order(struct buf *text)
{
	int32_t room = (int32_t)text->len, len = 0;
	AUTO_FREE UChar *seen = xcalloc(text->len, sizeof(UChar)),
			*read = xcalloc(text->len, sizeof(UChar));
	UErrorCode status = U_ZERO_ERROR;
	UBiDi *bidi = allocated(ubidi_open());

	u_strFromUTF8(seen, room, &len, text->data, room, &status);
	ubidi_setReorderingMode(bidi, UBIDI_REORDER_INVERSE_LIKE_DIRECT);
	ubidi_setPara(bidi, seen, len, UBIDI_DEFAULT_LTR, NULL, &status);
	if (U_SUCCESS(status) && ubidi_getDirection(bidi) != UBIDI_LTR) {
		len = ubidi_writeReordered(bidi, read, room, UBIDI_KEEP_BASE_COMBINING, &status);
		u_strToUTF8(text->data, room, NULL, read, len, &status);
	}
	ubidi_close(bidi);
}

void pdf_lines_add(struct pdf_lines *lines, int page, struct pdf_word *words, size_t count)
{
	pdf_order(words, count);
	for (size_t i = 0; i < count;) {
		struct pdf_line *line = start_line(lines, page, &words[i].box);

		do
			add_word(line, &words[i++]);
		while (i < count && !words[i].starts_line);
		if (line->text.len)
			put_in_logical_order(&line->text);
		else
			lines->count--;
	}
}

bool pdf_line_has_even_widths(const struct pdf_line *line)
{
	return line->widest > 0 && line->narrowest > 0.98 * line->widest;
}

bool pdf_line_is_monospace(const struct pdf_line *line)
{
	const char *text = buf_string(&line->text);

	return pdf_line_has_even_widths(line) && strpbrk(text, "fijlt.,:;()") &&
	       strpbrk(text, "abcdeghkmnopquvwxyABCDEHMNOPRSTU");
}
