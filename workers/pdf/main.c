/*
 * ketch-pdf parses PDFs with poppler. Each gets a fresh process that can compute, use its two
 * pipes, read poppler's character maps and exit. An attacker who owns that process gets the
 * document, and a say in the reply, which the front checks.
 *
 * poppler is under the GPL, and so is this executable as a whole. No other part of ketch links it.
 */
#include <math.h>

#include "base/alloc.h"
#include "base/page_ranges.h"
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/pdf/layout.h"
#include "workers/format.h"
#include "workers/pdf/reader.h"

DEFINE_AUTO_FREE(reader, struct reader *, reader_close)

struct reading {
	struct pdf_lines lines;
	int *pages; /* those read so far */
	size_t count, capacity;
	size_t damaged, blank;
};

static void reading_release(struct reading *reading)
{
	pdf_lines_release(&reading->lines);
	free(reading->pages);
}
DEFINE_AUTO_RELEASE(reading)

struct word_list {
	struct pdf_word *words;
	size_t count, capacity;
};

/* Sorts words by the way they run, and turns each upright. */
static void take_word(void *lists, const struct reader_word *found)
{
	int turns = found->quarter_turns & 3;
	struct word_list *list = (struct word_list *)lists + turns;
	struct pdf_box box = { found->left, found->top, found->right, found->bottom };
	struct buf text = { 0 };

	if (!isfinite(box.left + box.top + box.right + box.bottom))
		box = (struct pdf_box){ 0 };
	while (turns-- > 0)
		box = (struct pdf_box){ box.top, -box.right, box.bottom, -box.left };
	utf8_add_safe_line(&text, (struct span){ found->text, found->len });
	list->words = xgrow(list->words, &list->capacity, list->count, sizeof(*list->words));
	list->words[list->count++] = (struct pdf_word){ buf_detach(&text), box, found->narrowest,
							found->widest, found->space_follows };
}

static void read_page(struct reader *reader, int page, struct reading *reading)
{
	struct word_list by_turns[4] = { 0 };
	size_t lines_before = reading->lines.count;
	bool whole = reader_read_page(reader, page, take_word, by_turns);

	FOR_EACH(list, by_turns) {
		pdf_lines_add(&reading->lines, page, list->words, list->count);
		for (size_t i = 0; i < list->count; i++)
			free(list->words[i].text);
		free(list->words);
	}
	reading->pages = xgrow(reading->pages, &reading->capacity, reading->count, sizeof(page));
	reading->pages[reading->count++] = page;
	reading->damaged += !whole;
	reading->blank += whole && reading->lines.count == lines_before;
}

static char *fact_of(struct reader *reader, const char *key)
{
	AUTO(buf) struct buf text = { 0 };

	utf8_add_safe_line(&text, span_of(reader_info(reader, key)));
	return text_to_fact(buf_span(&text));
}

static bool check_reading(const struct reading *reading, int page_count, struct error *err)
{
	if (page_count > 0 && reading->count == 0)
		return fail(err, ERROR_NOT_FOUND,
			    "the PDF has only %d page%s; ask for a page up to that", page_count,
			    page_count == 1 ? "" : "s");
	if (reading->damaged == reading->count)
		return fail(
			err, ERROR_UPSTREAM,
			"the PDF is damaged, and none of its pages can be read; get another copy");
	return reading->lines.count > 0 ||
	       fail(err, ERROR_PRECONDITION,
		    "the PDF has no text, so it may be a scan; to read it, set config external_pdf_to_md_converter_command to an OCR program");
}

static bool read_pdf(const struct convert_request *pdf, struct document *doc, struct error *err)
{
	AUTO(reader) struct reader *reader = reader_open(buf_string(&pdf->body), pdf->body.len);
	AUTO(reading) struct reading reading = { 0 };

	if (!reader)
		return fail(
			err, ERROR_UPSTREAM,
			"the PDF is damaged or cut short, and cannot be read; get another copy");
	if (reader_is_locked(reader))
		return fail(
			err, ERROR_UPSTREAM,
			"the PDF is encrypted with a password; decrypt it first, for example with qpdf --decrypt");
	for (int page = 1, count = reader_page_count(reader); page <= count; page++)
		if (page_ranges_contain(pdf->pages, page))
			read_page(reader, page, &reading);
	if (!check_reading(&reading, reader_page_count(reader), err))
		return false;
	if (reading.damaged)
		strlist_addf(&doc->warnings,
			     "%zu of the PDF's pages are damaged, and were left empty",
			     reading.damaged);
	if (reading.blank * 2 > reading.count)
		strlist_addf(&doc->warnings,
			     "%zu of %zu pages of the PDF have no text, and may be scans",
			     reading.blank, reading.count);
	doc->title = fact_of(reader, "Title");
	doc->author = fact_of(reader, "Author");
	doc->description = fact_of(reader, "Subject");
	doc->page_count = reader_page_count(reader);
	pdf_layout(&reading.lines, reading.pages, reading.count, &doc->markdown);
	return true;
}

int main(int argc, char **argv)
{
	worker_begin(argc, argv);
	reader_init(out_of_memory);
	format_serve(&(struct format_worker){ "ketch-pdf", read_pdf, &pdf_template_policy,
					      &pdf_policy });
}
