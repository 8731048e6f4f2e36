/* The text of a PDF as lines, in reading order. */
#pragma once

#include "base/buf.h"
#include "extract/pdf/order.h"

struct pdf_line {
	struct buf text;
	struct pdf_box box;
	int page;
	double size;	    /* the height of its longest word */
	double first_width; /* of its first word */
	double narrowest, widest;
	size_t longest;
	bool has_columns; /* gaps too wide to be spaces */
	bool space_follows;
};

struct pdf_lines {
	struct pdf_line *items;
	size_t count, capacity;
};

void pdf_lines_release(struct pdf_lines *lines);
DEFINE_AUTO_RELEASE(pdf_lines)

/* Adds words of one page that all run the same way. Their order is changed. */
void pdf_lines_add(struct pdf_lines *lines, int page, struct pdf_word *words, size_t count);

/* Digits are equally wide in any font, so even widths prove nothing without some narrow letter. */
bool pdf_line_has_even_widths(const struct pdf_line *line);
bool pdf_line_is_monospace(const struct pdf_line *line);
