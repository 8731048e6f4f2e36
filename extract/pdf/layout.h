/* From the lines of a PDF to Markdown. */
#pragma once

#include "extract/pdf/blocks.h"

struct pdf_page_note {
	int number;
	bool is_recognised; /* by OCR, just now */
};

/* `lines` may also have pages that are not listed, which only show what is usual. */
void pdf_layout(const struct pdf_lines *lines, const struct pdf_page_note *pages, size_t page_count,
		const struct pdf_outline *outline, struct pdf_context *context,
		struct buf *markdown);
