/* Rejoins the lines of a PDF into paragraphs, headings, list items and code, page by page. */
#pragma once

#include "extract/pdf/lines.h"

/* Each page of `pages` starts with the marker <!-- page N -->, even if it has no text. */
void pdf_layout(const struct pdf_lines *lines, const int *pages, size_t page_count,
		struct buf *markdown);
