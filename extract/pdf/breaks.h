/* Judges from their places on the page whether one line of a PDF goes on in the next. */
#pragma once

#include "extract/pdf/lines.h"

/* What is usual in a document's body. */
struct pdf_norms {
	double size;
	double leading; /* from line to line, as a multiple of the size */
	uint32_t look;
	uint32_t family, color;
};

struct pdf_norms pdf_norms_of(const struct pdf_lines *lines);

bool pdf_line_is_code(const struct pdf_line *line, const struct pdf_norms *norms);
bool pdf_lies_under(const struct pdf_line *line, const struct pdf_line *above);

/* Whether lines->items[index] belongs to the block that starts at `first`. */
bool pdf_line_joins(const struct pdf_lines *lines, const struct pdf_norms *norms, size_t first,
		    size_t index);
