/* The text of a PDF as lines, in reading order. */
#pragma once

#include "extract/pdf/page/markers.h"
#include "extract/pdf/tables/table.h"

struct pdf_line {
	const struct pdf_table *table; /* if so, it has only a box and a page besides */
	struct pdf_text text;
	struct pdf_box box;
	int page;
	struct pdf_marker marker;
	double text_left; /* after its marker */

	/* Of most of its text. */
	double size;
	uint32_t family, color;

	uint32_t look;	    /* what all of its words have, but for signs and indices */
	double first_width; /* of its first word */
	double first_gap;   /* after that */
	double pitch;	    /* the width of a character, if all have the same */
	uint8_t heading;    /* the level that its tags give */
	bool has_columns;   /* gaps too wide to be spaces, other than after its first word */
	bool has_math;
	bool is_aside;	   /* it runs another way than most of its page */
	bool starts_plain; /* its first word is not bold */
	bool starts_as_code;
};

struct pdf_lines {
	struct pdf_line *items;
	size_t count, capacity;
};

void pdf_lines_release(struct pdf_lines *lines);

/* Adds a line for each row of words, and for each table that they hold the place of. */
void pdf_lines_add(struct pdf_lines *lines, int page, struct pdf_word *words, size_t count);

static inline struct span pdf_line_span(const struct pdf_line *line)
{
	return pdf_text_span(&line->text);
}
