/* A PDF's bookmarks, by which its headings are known. All zeros is an empty outline. */
#pragma once

#include "extract/common/arena.h"
#include "extract/common/span_map.h"

struct pdf_outline {
	struct span_map levels; /* by page and title */
	struct arena arena;
};

void pdf_outline_release(struct pdf_outline *outline);

/* The title is valid UTF-8. */
void pdf_outline_add(struct pdf_outline *outline, struct span title, int level, int page);

/* 0 if no bookmark has that page and title. Only letters count, since numbers are often left out.
 */
int pdf_outline_level(const struct pdf_outline *outline, struct span text, int page);
