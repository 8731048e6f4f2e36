/* The words that poppler finds, into Markdown. Each line is "PAGE LEFT TOP WIDTH HEIGHT WORD". */
#include "extract/pdf/layout.h"
#include "tests/fuzz/fuzz.h"

static int64_t take_number(struct span *line)
{
	int64_t number;

	return span_to_int(span_cut(line, ' '), &number) ? number : 0;
}

static struct pdf_word word_of(struct span line)
{
	double left = (double)take_number(&line), top = (double)take_number(&line);
	double width = (double)take_number(&line), height = (double)take_number(&line);
	double each = width / (double)MAX(line.len, 1);
	struct buf text = { 0 };

	utf8_add_safe_line(&text, line);
	return (struct pdf_word){ buf_detach(&text),
				  { left, top, left + width, top + height },
				  .narrowest = line.len % 2 ? each : each / 2,
				  .widest = each,
				  .space_follows = line.len % 3 };
}

static void add_page(struct pdf_lines *lines, int page, struct span input)
{
	AUTO_FREE struct pdf_word *words = NULL;
	size_t count = 0, capacity = 0;

	for (struct span line; span_next_line(&input, &line);) {
		if (take_number(&line) != page)
			continue;
		words = xgrow(words, &capacity, count, sizeof(*words));
		words[count++] = word_of(line);
	}
	pdf_lines_add(lines, page, words, count);
	for (size_t i = 0; i < count; i++)
		free(words[i].text);
}

void fuzz(struct span input)
{
	static const int pages[] = { 1, 2, 3, 4 };
	AUTO(pdf_lines) struct pdf_lines lines = { 0 };
	AUTO(buf) struct buf markdown = { 0 };

	FOR_EACH(page, pages)
		add_page(&lines, *page, input);
	if (lines.count)
		pdf_layout(&lines, pages, LENGTH(pages), &markdown);
	assert(utf8_is_valid(buf_span(&markdown)) && strlen(buf_string(&markdown)) == markdown.len);
}
