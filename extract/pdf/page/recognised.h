/*
 * Pages from the tables of words that tesseract prints. A line "page NUMBER DPI", with tabs, comes
 * before each table of a PDF's page. An image's table has none, and numbers its own pages.
 */
#pragma once

#include "extract/pdf/page/page.h"

/* The number of the page that `rest` starts with. 0 if there is none. */
int pdf_recognised_number(struct span rest);

/* Takes that page. *confidence is tesseract's own, as a mean from 0 to 100. */
struct pdf_page pdf_recognised_take(struct span *rest, double *confidence);
