#include "extract/pdf/layout.h"

#include <math.h>
#include <unicode/uchar.h>

#include "base/alloc.h"
#include "base/strset.h"
#include "base/utf8.h"
#include "extract/markdown/writer.h"
#include "extract/pdf/breaks.h"

#define HEADING_MAX_BYTES 200
#define INDENT_MAX 80

struct layout {
	struct writer writer;
	struct pdf_norms norms;
	struct strset compounds; /* words that the document writes with a hyphen within a line */
	bool in_list;
};

static bool is_word_byte(char c)
{
	return ascii_is_alpha(c) || c & 0x80;
}

/* The two words on either side of the hyphen that ends `before`, as one in lower case. */
static char *compound_of(struct span before, struct span after)
{
	size_t start = before.len - 1, end = 0;

	while (start > 0 && is_word_byte(before.data[start - 1]))
		start--;
	while (end < after.len && is_word_byte(after.data[end]))
		end++;

	AUTO_FREE char *joined =
		xasprintf("%.*s%.*s", SPAN_ARGS(span_after(before, start)), (int)end, after.data);

	return span_dup_lower(span_of(joined));
}

static void note_compounds(struct strset *compounds, struct span text)
{
	for (size_t i = 1; i + 1 < text.len; i++)
		if (text.data[i] == '-' && is_word_byte(text.data[i - 1]) &&
		    is_word_byte(text.data[i + 1])) {
			AUTO_FREE char *compound =
				compound_of(span_first(text, i + 1), span_after(text, i + 1));

			strset_add(compounds, compound);
		}
}

static uint32_t last_character(struct span text)
{
	size_t at = text.len - 1;

	while (at > 0 && (text.data[at] & 0xC0) == 0x80)
		at--;
	text = span_after(text, at);
	return utf8_next(&text);
}

static void join_line(const struct layout *layout, struct buf *text, struct span previous,
		      struct span line)
{
	struct span rest = line;
	uint32_t first = utf8_next(&rest);

	if (previous.len > 1 && span_ends(previous, "-") &&
	    is_word_byte(previous.data[previous.len - 2])) {
		AUTO_FREE char *compound = compound_of(previous, line);

		if (u_islower((UChar32)first) && !strset_contains(&layout->compounds, compound))
			buf_set_len(text, text->len - 1);
	} else if (!pdf_is_unspaced(first) || !pdf_is_unspaced(last_character(previous))) {
		buf_add_char(text, ' ');
	}
	buf_add_span(text, line);
}

static void add_code(struct layout *layout, const struct pdf_line *lines, size_t count)
{
	AUTO(buf) struct buf code = { 0 };
	double left = lines[0].box.left;

	for (size_t i = 0; i < count; i++)
		left = MIN(left, lines[i].box.left);
	for (size_t i = 0; i < count; i++) {
		const struct pdf_line *line = &lines[i];
		double indent = (line->box.left - left) / line->widest;
		double step = i ? (line->box.bottom - line[-1].box.bottom) / layout->norms.size : 0;

		buf_add_repeated(&code, '\n', (i > 0) + (step > 1.6 * layout->norms.leading));
		buf_add_repeated(&code, ' ',
				 indent > 0 ? (size_t)lround(MIN(indent, INDENT_MAX)) : 0);
		buf_add_span(&code, buf_span(&line->text));
	}
	writer_add_code(&layout->writer, SPAN(""), buf_span(&code));
}

static bool has_letter(struct span text)
{
	while (text.len)
		if (u_isalpha((UChar32)utf8_next(&text)))
			return true;
	return false;
}

/* 0 for what is no heading. */
static int heading_level(const struct layout *layout, const struct pdf_line *line, struct span text)
{
	double scale = line->size / layout->norms.size;

	if (text.len > HEADING_MAX_BYTES || !has_letter(text) || pdf_has_leader(text))
		return 0;
	return scale >= 1.6				   ? 1
	       : scale >= 1.3				   ? 2
	       : scale >= 1.15 && !pdf_ends_sentence(text) ? 3
							   : 0;
}

static void add_item(struct layout *layout, struct span marker, struct span text, bool follows_item)
{
	struct container item = { .indent = (uint8_t)(marker.len + 1),
				  .item = follows_item ? LATER_ITEM : FIRST_ITEM };

	snprintf(item.marker, sizeof(item.marker), "%.*s ", SPAN_ARGS(marker));
	writer_open(&layout->writer, &item);
	inline_add_text(&layout->writer.text, text);
	writer_close(&layout->writer);
	layout->in_list = true;
}

static void add_block(struct layout *layout, const struct pdf_line *lines, size_t count)
{
	AUTO(buf) struct buf joined = { 0 };
	bool follows_item = TAKE(layout->in_list);

	if (pdf_line_is_code(&lines[0], &layout->norms)) {
		add_code(layout, lines, count);
		return;
	}
	buf_add_span(&joined, buf_span(&lines[0].text));
	for (size_t i = 1; i < count; i++)
		join_line(layout, &joined, buf_span(&lines[i - 1].text), buf_span(&lines[i].text));

	struct span text = buf_span(&joined);
	size_t bullet = pdf_bullet_length(text), number = pdf_number_length(text);
	int level = heading_level(layout, &lines[0], text);

	if (bullet || (number && !level)) {
		add_item(layout, bullet ? SPAN("-") : span_first(text, number),
			 span_after(text, bullet + number), follows_item);
		return;
	}
	inline_add_text(&layout->writer.text, text);
	if (level)
		writer_end_heading(&layout->writer, level);
	else
		writer_end_block(&layout->writer);
}

void pdf_layout(const struct pdf_lines *lines, const int *pages, size_t page_count,
		struct buf *markdown)
{
	struct layout layout = { .writer = writer_start(markdown), .norms = pdf_norms_of(lines) };
	size_t next = 0;

	for (size_t i = 0; i < lines->count; i++)
		note_compounds(&layout.compounds, buf_span(&lines->items[i].text));
	for (size_t i = 0; i < page_count; i++) {
		AUTO_FREE char *marker = xasprintf("<!-- page %d -->", pages[i]);

		writer_add_block(&layout.writer, span_of(marker));
		while (next < lines->count && lines->items[next].page == pages[i]) {
			size_t first = next++;

			while (next < lines->count &&
			       pdf_line_joins(lines, &layout.norms, first, next))
				next++;
			add_block(&layout, &lines->items[first], next - first);
		}
	}
	writer_release(&layout.writer);
	strset_release(&layout.compounds);
}
