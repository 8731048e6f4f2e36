/*
 * Puts the words of a page in reading order: columns of prose one after the other, and all else,
 * tables too, row by row. poppler's own order splits justified lines and reads tables downwards.
 */
#pragma once

#include "base/common.h"

/* In points, turned so that text runs rightwards and lines follow downwards. */
struct pdf_box {
	double left, top, right, bottom;
};

struct pdf_word {
	char *text;
	struct pdf_box box;
	double narrowest, widest; /* of its characters */
	bool space_follows;
	bool starts_line; /* set by pdf_order() */
};

static inline double pdf_height(const struct pdf_box *box)
{
	return MAX(box->bottom - box->top, 1);
}

/* Every coordinate must be finite. */
void pdf_order(struct pdf_word *words, size_t count);
