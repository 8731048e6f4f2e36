/* Lines, gathered into paragraphs, headings and blocks of code. */
#pragma once

#include "extract/pdf/breaks.h"
#include "extract/pdf/outline.h"

struct pdf_block {
	const struct pdf_line *lines;
	size_t count;
	int level; /* of a heading; else 0 */
};

struct pdf_blocks {
	struct pdf_block *items;
	size_t count, capacity;
};

/* Sets the level of each block that is a heading. */
void pdf_find_headings(struct pdf_blocks *blocks, const struct pdf_norms *norms,
		       const struct pdf_outline *outline);

bool pdf_is_set_as_heading(const struct pdf_blocks *blocks, size_t index, struct span text,
			   const struct pdf_norms *norms);
bool pdf_is_in_capitals(struct span text);

/* Its lines as one text. */
struct pdf_text pdf_block_text(const struct pdf_block *block);
