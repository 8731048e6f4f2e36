/* Judges from their places on the page whether one line of a PDF goes on in the next. */
#pragma once

#include "extract/pdf/lines.h"

/* What is usual in a document. */
struct pdf_norms {
	double size;	/* of the body's font */
	double leading; /* from line to line, as a multiple of the size */
	bool has_code;	/* a monospace font stands out, and is not the body's own */
};

struct pdf_norms pdf_norms_of(const struct pdf_lines *lines);

bool pdf_line_is_code(const struct pdf_line *line, const struct pdf_norms *norms);

/* The length of the bullet, or of the number, that starts a list item; else 0. */
size_t pdf_bullet_length(struct span text);
size_t pdf_number_length(struct span text);

bool pdf_ends_sentence(struct span text);

/* True for a row of dots, as in a table of contents. */
bool pdf_has_leader(struct span text);

/* True for Chinese and Japanese, which wrap after any character and put no space there. */
bool pdf_is_unspaced(uint32_t character);

/* Whether lines->items[index] belongs to the block that starts at `first`. */
bool pdf_line_joins(const struct pdf_lines *lines, const struct pdf_norms *norms, size_t first,
		    size_t index);
