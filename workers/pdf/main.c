/*
 * ketch-pdf parses PDFs with poppler. Each gets a fresh process that can compute, use its two
 * pipes, read poppler's character maps and exit. An attacker who owns that process gets the
 * document, and a say in the reply, which the front checks.
 *
 * poppler is under the GPL, and so is this executable as a whole. No other part of ketch links it.
 */
#include "base/alloc.h"
#include "base/limits.h"
#include "base/page_ranges.h"
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/pdf/page/recognised.h"
#include "workers/format.h"
#include "workers/pdf/reader.h"
#include "workers/pdf/reading.h"

/* Pages this near to one that is wanted are read too, to tell its running headers. */
#define NEIGHBOURS 2
#define OCR_DPI 300

DEFINE_AUTO_FREE(reader, struct reader *, reader_close)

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

static bool check_reader(const struct reader *reader, struct error *err)
{
	if (reader_is_locked(reader))
		return fail(
			err, ERROR_UPSTREAM,
			"the PDF is encrypted with a password; decrypt it first, for example with qpdf --decrypt");
	return !reader_is_damaged(reader) ||
	       fail(err, ERROR_UPSTREAM,
		    "the PDF is damaged or cut short, and cannot be read; get another copy");
}

static bool finish(struct reading *reading, const struct convert_request *request,
		   struct document *doc, struct error *err)
{
	if (doc->page_count > 0 && !reading->book.wanted_count)
		return fail(err, ERROR_NOT_FOUND,
			    "the document has only %d page%s; ask for a page up to that",
			    (int)doc->page_count, doc->page_count == 1 ? "" : "s");
	return reading_finish(reading, request->url, request->awaits_ocr, doc, err);
}

static bool read_pdf(const struct convert_request *pdf, struct document *doc, struct error *err)
{
	AUTO(reader) struct reader *reader = reader_open(buf_string(&pdf->body), pdf->body.len);
	AUTO(reading) struct reading reading = { .recognised = buf_span(&pdf->recognised) };

	if (!check_reader(reader, err))
		return false;
	doc->page_count = reader_page_count(reader);
	for (int page = 1; page <= doc->page_count; page++) {
		bool is_wanted = page_ranges_contain(pdf->pages, page);

		if (pdf_recognised_number(reading.recognised) == page)
			reading_add_recognised(&reading, is_wanted);
		else if (is_near(pdf->pages, page))
			reading_add_drawn(&reading, page,
					  reader_draw_page(reader, page, &reading.canvas),
					  is_wanted);
	}
	doc->title = fact_of(reader, "Title");
	doc->author = fact_of(reader, "Author");
	doc->description = fact_of(reader, "Subject");
	reader_read_outline(reader, take_bookmark, &reading.book.outline);
	return finish(&reading, pdf, doc, err);
}

/* An image has been read by OCR already. A TIFF may have several pages. */
static bool read_image(const struct convert_request *image, struct document *doc, struct error *err)
{
	AUTO(reading) struct reading reading = { .recognised = buf_span(&image->recognised) };

	for (int page; (page = pdf_recognised_number(reading.recognised)) > doc->page_count;
	     doc->page_count = page)
		reading_add_recognised(&reading, page_ranges_contain(image->pages, page));
	if (!doc->page_count)
		return fail(err, ERROR_UPSTREAM,
			    "the image is damaged, and cannot be read; get another copy");
	return finish(&reading, image, doc, err);
}

static bool read_document(const struct convert_request *request, struct document *doc,
			  struct error *err)
{
	return (span_equals(span_of(request->format), "image") ? read_image : read_pdf)(request,
											doc, err);
}

static void take_pixels(void *arg, const unsigned char *row, size_t width)
{
	struct picture *picture = arg;

	picture->width = (int64_t)width;
	buf_add(&picture->pixels, row, width);
}

static bool draw_picture(void *request, void *reply, struct error *err)
{
	const struct picture_request *wanted = request;
	struct picture *picture = reply;
	AUTO(reader) struct reader *reader = reader_open(buf_string(&wanted->pdf), wanted->pdf.len);

	if (!check_reader(reader, err))
		return false;
	picture->dpi = reader_paint_page(reader, (int)wanted->page, OCR_DPI, PICTURE_MAX_PIXELS,
					 take_pixels, picture);
	return picture->dpi || fail(err, ERROR_UPSTREAM, "it is damaged, or too large to draw");
}

int main(int argc, char **argv)
{
	worker_begin(argc, argv);
	reader_init(out_of_memory);
	format_serve(
		&(struct format_worker){ "ketch-pdf",
					 read_document,
					 &pdf_template_policy,
					 &pdf_policy,
					 { &picture_request_type, &picture_type, draw_picture } });
}
