/*
 * ketch-pdf parses PDFs with poppler. Each gets a fresh process that can compute, use its two
 * pipes, read poppler's character maps and exit. An attacker who owns that process gets the
 * document, and a say in the reply, which the front checks.
 *
 * poppler is under the GPL, and so is this executable as a whole. No other part of ketch links it.
 */
#include "base/alloc.h"
#include "base/page_ranges.h"
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/html/links.h"
#include "extract/pdf/book.h"
#include "extract/pdf/canvas.h"
#include "workers/format.h"
#include "workers/pdf/reader.h"

/* Pages this near to one that is wanted are read too, to tell its running headers. */
#define NEIGHBOURS 2

DEFINE_AUTO_FREE(reader, struct reader *, reader_close)

struct reading {
	struct pdf_canvas canvas;
	struct pdf_book book;
	size_t damaged, blank, unknown_glyphs;
};

static void reading_release(struct reading *reading)
{
	pdf_book_release(&reading->book);
	pdf_canvas_release(&reading->canvas);
}
DEFINE_AUTO_RELEASE(reading)

static void add_line(struct buf *out, struct reader_text text)
{
	AUTO(buf) struct buf raw = { 0 };

	for (size_t i = 0; i < text.length; i++)
		utf8_add(&raw, text.code_points[i]);
	utf8_add_safe_line(out, buf_span(&raw));
}

static char *fact_of(struct reader *reader, const char *key)
{
	AUTO(buf) struct buf text = { 0 };

	add_line(&text, reader_info(reader, key));
	return text_to_fact(buf_span(&text));
}

static void take_bookmark(void *outline, struct reader_text title, int level, int page)
{
	AUTO(buf) struct buf text = { 0 };

	add_line(&text, title);
	pdf_outline_add(outline, buf_span(&text), level, page);
}

static bool is_near(const char *pages, int number)
{
	for (int near = number - NEIGHBOURS; near <= number + NEIGHBOURS; near++)
		if (page_ranges_contain(pages, near))
			return true;
	return false;
}

static void read_page(struct reader *reader, int number, bool is_wanted, struct reading *reading,
		      struct document *doc)
{
	bool whole = reader_draw_page(reader, number, &reading->canvas);
	struct pdf_page page = pdf_canvas_end_page(&reading->canvas);

	page.number = number;
	if (is_wanted) {
		reading->damaged += !whole;
		reading->blank += whole && !page.words.count;
		reading->unknown_glyphs += page.unknown_glyphs;
		doc->hidden_chars += (int64_t)page.hidden_chars;
	}
	pdf_book_add(&reading->book, &page, is_wanted);
}

static bool check_reading(const struct reading *reading, int page_count, struct error *err)
{
	size_t count = reading->book.wanted_count;

	if (page_count > 0 && count == 0)
		return fail(err, ERROR_NOT_FOUND,
			    "the PDF has only %d page%s; ask for a page up to that", page_count,
			    page_count == 1 ? "" : "s");
	if (reading->damaged == count)
		return fail(
			err, ERROR_UPSTREAM,
			"the PDF is damaged, and none of its pages can be read; get another copy");
	return reading->damaged + reading->blank < count ||
	       fail(err, ERROR_PRECONDITION,
		    "the PDF has no text, so it may be a scan; to read it, set config external_pdf_to_md_converter_command to an OCR program");
}

static bool read_pdf(const struct convert_request *pdf, struct document *doc, struct error *err)
{
	AUTO(reader) struct reader *reader = reader_open(buf_string(&pdf->body), pdf->body.len);
	AUTO(reading) struct reading reading = { 0 };
	AUTO(uri) struct uri base = { 0 };

	if (reader_is_locked(reader))
		return fail(
			err, ERROR_UPSTREAM,
			"the PDF is encrypted with a password; decrypt it first, for example with qpdf --decrypt");
	if (reader_is_damaged(reader))
		return fail(
			err, ERROR_UPSTREAM,
			"the PDF is damaged or cut short, and cannot be read; get another copy");
	doc->page_count = reader_page_count(reader);
	for (int page = 1; page <= doc->page_count; page++)
		if (is_near(pdf->pages, page))
			read_page(reader, page, page_ranges_contain(pdf->pages, page), &reading,
				  doc);
	if (!check_reading(&reading, (int)doc->page_count, err))
		return false;
	if (reading.damaged)
		document_warn(doc, "%zu of the PDF's pages are damaged, and were left empty",
			      reading.damaged);
	if (reading.blank * 2 > reading.book.wanted_count)
		document_warn(doc, "%zu of %zu pages of the PDF have no text, and may be scans",
			      reading.blank, reading.book.wanted_count);
	if (reading.unknown_glyphs)
		document_warn(
			doc,
			"the PDF's fonts do not say what %zu of its characters are; U+FFFD stands for each",
			reading.unknown_glyphs);
	doc->title = fact_of(reader, "Title");
	doc->author = fact_of(reader, "Author");
	doc->description = fact_of(reader, "Subject");
	reader_read_outline(reader, take_bookmark, &reading.book.outline);
	links_set_base(&base, pdf->url, NULL);
	pdf_book_write(&reading.book, &reading.canvas.urls, &base, &doc->markdown);
	return true;
}

int main(int argc, char **argv)
{
	worker_begin(argc, argv);
	reader_init(out_of_memory);
	format_serve(&(struct format_worker){ "ketch-pdf", read_pdf, &pdf_template_policy,
					      &pdf_policy });
}
