/* The pages of a PDF, from what was drawn on them to Markdown. All zeros is an empty book. */
#pragma once

#include "extract/pdf/layout.h"
#include "extract/pdf/margins.h"

struct pdf_book {
	struct pdf_outline outline;
	struct pdf_lines lines;
	struct pdf_table *tables;

	struct pdf_page_note *wanted;
	size_t wanted_count, wanted_capacity;

	/* A page waits here until those after it have shown what its running headers are. */
	struct pdf_page waiting[PDF_MARGIN_REACH + 1];
	struct pdf_margins *margins; /* of every page so far */
	size_t count, capacity, finished;
};

void pdf_book_release(struct pdf_book *book);
DEFINE_AUTO_RELEASE(pdf_book)

/* Takes pages in their order. One that is not wanted only shows what is usual. */
void pdf_book_add(struct pdf_book *book, struct pdf_page *page, bool is_wanted);

/* At least one page must be wanted. */
void pdf_book_write(struct pdf_book *book, const struct strlist *urls, const struct uri *base,
		    struct buf *markdown);
