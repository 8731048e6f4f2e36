#include "workers/pdf/reading.h"

#include "base/limits.h"
#include "extract/html/links.h"
#include "extract/pdf/page/recognised.h"

/* A scan may have a stamp or a number on it that is text. */
#define STAMP_MAX_BYTES 60
#define SCAN_SHARE 0.8
#define CONFIDENCE_MIN 60
/* Of a page: more than most logos take, and less than a small table. */
#define PICTURE_SHARE 0.02
#define NAMED_PAGES_MAX 20

#define OCR_ADVICE "install tesseract, and set config ocr to auto or pass --ocr"

void reading_release(struct reading *reading)
{
	struct page_list *lists[] = { &reading->damaged, &reading->unread, &reading->by_ocr,
				      &reading->doubtful, &reading->pictured };

	FOR_EACH(list, lists)
		buf_release(&(*list)->text);
	pdf_book_release(&reading->book);
	pdf_canvas_release(&reading->canvas);
}

static void list_page(struct page_list *list, int number)
{
	if (list->count++ < OCR_PAGES_MAX)
		buf_addf(&list->text, "%s%d", list->text.len ? "," : "", number);
}

static size_t count_bytes(const struct pdf_words *words)
{
	size_t bytes = 0;

	for (size_t i = 0; i < words->count; i++)
		bytes += words->items[i].text.len;
	return bytes;
}

/* A page on which nothing at all is drawn has nothing to lose. */
static bool needs_ocr(const struct pdf_page *page)
{
	size_t bytes = count_bytes(&page->words);

	return bytes ? (bytes < STAMP_MAX_BYTES && page->pictured > SCAN_SHARE &&
			!(page->words.items->look & PDF_SCANNED)) ||
			       page->unknown_glyphs * strlen("\uFFFD") * 4 > bytes * 3
		     : page->has_drawings;
}

void reading_add_drawn(struct reading *reading, int number, bool is_whole, bool is_wanted)
{
	struct pdf_page page = pdf_canvas_end_page(&reading->canvas);

	page.number = number;
	if (is_wanted) {
		if (!is_whole || needs_ocr(&page))
			list_page(is_whole ? &reading->unread : &reading->damaged, number);
		reading->with_text += page.words.count > 0;
		reading->unknown_glyphs += page.unknown_glyphs;
		reading->hidden_chars += page.hidden_chars;
	}
	pdf_book_add(&reading->book, &page, is_wanted);
}

void reading_add_recognised(struct reading *reading, bool is_wanted)
{
	double confidence;
	struct pdf_page page = pdf_recognised_take(&reading->recognised, &confidence);

	if (is_wanted) {
		list_page(&reading->by_ocr, page.number);
		if (confidence < CONFIDENCE_MIN || !page.words.count)
			list_page(&reading->doubtful, page.number);
		else if (page.pictured > PICTURE_SHARE)
			list_page(&reading->pictured, page.number);
		reading->with_text += page.words.count > 0;
	}
	pdf_book_add(&reading->book, &page, is_wanted);
}

/* "page 2", or "pages 2, 5 and 30 more". */
static char *names_of(const struct page_list *list)
{
	struct buf names = { 0 };
	struct span rest = buf_span(&list->text);

	buf_add_string(&names, list->count == 1 ? "page" : "pages");
	for (size_t i = 0; i < NAMED_PAGES_MAX && rest.len; i++) {
		buf_add_string(&names, i ? ", " : " ");
		buf_add_span(&names, span_cut(&rest, ','));
	}
	if (list->count > NAMED_PAGES_MAX)
		buf_addf(&names, " and %zu more", list->count - NAMED_PAGES_MAX);
	return buf_detach(&names);
}

static void warn_of(struct document *doc, const struct page_list *list, const char *trouble)
{
	AUTO_FREE char *names = names_of(list);

	if (list->count)
		document_warn(doc, "%s: %s", names, trouble);
}

static void add_warnings(const struct reading *reading, struct document *doc)
{
	warn_of(doc, &reading->damaged, "damaged, and left empty");
	warn_of(doc, &reading->unread,
		reading->by_ocr.count
			? "past the limit on OCR for one document; ask for those pages alone"
			: "no text to read, as in a scan; " OCR_ADVICE);
	warn_of(doc, &reading->doubtful,
		"OCR found little that it was sure of; check config ocr_languages, and that the scan is upright");
	warn_of(doc, &reading->pictured,
		"OCR took a part for a picture, and may have left out its text; compare with the scan");
	if (reading->unknown_glyphs)
		document_warn(
			doc,
			"the PDF's fonts do not say what %zu of its characters are; U+FFFD stands for each",
			reading->unknown_glyphs);
}

bool reading_finish(struct reading *reading, const char *url, bool awaits_ocr, struct document *doc,
		    struct error *err)
{
	AUTO(uri) struct uri base = { 0 };

	if (reading->damaged.count == reading->book.wanted_count)
		return fail(
			err, ERROR_UPSTREAM,
			"the PDF is damaged, and none of its pages can be read; get another copy");
	if (awaits_ocr && reading->unread.count) {
		doc->ocr_pages = buf_detach(&reading->unread.text);
		return true;
	}
	if (!reading->with_text)
		return fail(
			err, ERROR_PRECONDITION, "%s",
			reading->by_ocr.count
				? "OCR found no text; check config ocr_languages, and that the scan is upright"
			: awaits_ocr ? "the PDF's pages are blank; get another copy"
				     : "the PDF has no text, so it may be a scan; " OCR_ADVICE);
	add_warnings(reading, doc);
	doc->hidden_chars = (int64_t)reading->hidden_chars;
	if (reading->by_ocr.count)
		doc->ocr_pages = buf_detach(&reading->by_ocr.text);
	links_set_base(&base, url, NULL);
	pdf_book_write(&reading->book, &reading->canvas.urls, &base, &doc->markdown);
	return true;
}
