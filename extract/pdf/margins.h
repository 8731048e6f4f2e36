/* Running headers and footers, and the numbers of pages and lines. */
#pragma once

#include "extract/pdf/page/page.h"

/* A page is compared with this many on each side of it. */
#define PDF_MARGIN_REACH 4
/* At the top and at the bottom. More than this is a letterhead or a note, and is kept. */
#define PDF_MARGIN_ROWS 3

/* The rows of a page that stand apart from its body, at its top or bottom. */
struct pdf_margins {
	int page;
	struct pdf_margin_row {
		size_t first, count; /* of the page's words */
		double y, size;
		char *text;
		bool is_outermost; /* near the paper's edge */
		bool is_large;	   /* beside the body's type */
		bool is_at_top;
	} rows[2 * PDF_MARGIN_ROWS];
	size_t count;
};

/* The page's upright words must be first, and in rows. */
struct pdf_margins pdf_margins_of(const struct pdf_page *page);
void pdf_margins_release(struct pdf_margins *margins);

/* Sets `is_running` on the words of all[index], whose page has not changed since. */
void pdf_mark_running(struct pdf_page *page, const struct pdf_margins *all, size_t count,
		      size_t index);
