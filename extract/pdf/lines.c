#include "extract/pdf/lines.h"

#include <math.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/pdf/page/fonts.h"
#include "extract/pdf/page/rows.h"

/* In ems. */
#define COLUMN_GAP 2.0

void pdf_lines_release(struct pdf_lines *lines)
{
	for (size_t i = 0; i < lines->count; i++)
		pdf_text_release(&lines->items[i].text);
	free(lines->items);
	*lines = (struct pdf_lines){ 0 };
}

static struct pdf_line *start_line(struct pdf_lines *lines, int page, struct pdf_box box)
{
	lines->items = xgrow(lines->items, &lines->capacity, lines->count, sizeof(*lines->items));
	lines->items[lines->count] = (struct pdf_line){ .box = box, .page = page, .size = 1 };
	return &lines->items[lines->count++];
}

/* The word whose type most of the text shares. With small capitals, that is the larger. */
static const struct pdf_word *find_usual_word(const struct pdf_word *words, size_t count)
{
	const struct pdf_word *usual = words;
	size_t lead = 0;

	for (const struct pdf_word *word = words; word < words + count; word++) {
		size_t weight =
			word->look & (PDF_SCRIPT | PDF_MATH) || !word->font ? 0 : word->text.len;

		if (word->look & PDF_MONO)
			weight = MIN(weight, 1);
		if (word->font == usual->font &&
		    fabs(pdf_height(&word->box) - pdf_height(&usual->box)) < 0.1) {
			lead += weight;
		} else if (weight > lead) {
			usual = word;
			lead = weight - lead;
		} else {
			lead -= weight;
		}
	}
	if (usual > words && !pdf_is_spaced(usual) && usual[-1].text.len == 1 &&
	    usual[-1].font == usual->font)
		usual--;
	return usual;
}

static uint32_t shared_look(const struct pdf_word *words, size_t count)
{
	uint32_t of_all = UINT32_MAX, of_text = UINT32_MAX, of_prose = UINT32_MAX;

	for (const struct pdf_word *word = words; word < words + count; word++) {
		of_all &= word->look;
		if (word->look & (PDF_SCRIPT | PDF_MATH) || !text_has_alnum(word->text) ||
		    (word == words && count > 1 && ascii_is_digit(word->text.data[0])))
			continue;
		of_text &= word->look;
		of_prose &= word->look & PDF_MONO ? UINT32_MAX : word->look;
	}
	if (of_text == UINT32_MAX)
		return of_all;
	/* Code in a heading is seldom bold. */
	return of_text | (of_prose != UINT32_MAX ? of_prose & PDF_BOLD : 0);
}

static size_t count_mono_bytes(const struct pdf_word *words, size_t count)
{
	size_t bytes = 0;

	for (size_t i = 0; i < count; i++)
		bytes += words[i].look & PDF_MONO ? words[i].text.len + 1 : 0;
	return bytes;
}

static void add_line(struct pdf_lines *lines, int page, struct pdf_word *words, size_t count)
{
	const struct pdf_word *usual = find_usual_word(words, count);
	struct pdf_line *line = start_line(lines, page, pdf_box_of_words(words, count));

	/* Word's bullet of the second level is a letter in Courier. */
	if (count > 1 && span_equals(words->text, "o") &&
	    (words[0].look & ~words[1].look & PDF_MONO))
		words->text = SPAN("◦");
	pdf_text_add_words(&line->text, words, count);
	line->marker = pdf_marker_of(pdf_line_span(line));
	line->text_left = words[count > 1 && line->marker.kind].box.left;
	line->box.top = usual->box.top;
	line->box.bottom = usual->box.bottom;
	line->size = pdf_height(&usual->box);
	line->family = usual->font ? usual->font->family : 0;
	line->color = usual->color;
	line->look = shared_look(words, count);
	line->starts_plain = !(words->look & PDF_BOLD);
	line->starts_as_code = (words->look & PDF_MONO) &&
			       count_mono_bytes(words, count) * 2 > line->text.bytes.len;
	line->first_width = pdf_width(&words->box);
	line->first_gap = count > 1 ? pdf_gap_before(&words[1]) : 0;
	line->pitch = usual->look & PDF_MONO
			      ? pdf_width(&usual->box) / (double)utf8_count(usual->text)
			      : 0;
	line->heading = words[count - 1].tag.heading == usual->tag.heading ? usual->tag.heading : 0;
	for (size_t i = 0; i < count; i++) {
		line->has_columns |= i > 1 && pdf_gap_before(&words[i]) > COLUMN_GAP * line->size;
		line->has_math |= (words[i].look & PDF_MATH) && text_has_alnum(words[i].text);
	}
}

void pdf_lines_add(struct pdf_lines *lines, int page, struct pdf_word *words, size_t count)
{
	for (size_t at = 0, length; at < count; at += length) {
		struct pdf_word *row = words + at;
		size_t kept = 0;

		length = pdf_row_length(row, count - at);
		for (size_t i = 0; i < length; i++) {
			struct pdf_table *table = row[i].table;

			if (!table) {
				row[kept++] = row[i];
			} else if (!table->has_line) {
				table->has_line = true;
				start_line(lines, page, table->box)->table = table;
			}
		}
		if (kept)
			add_line(lines, page, row, kept);
	}
}
