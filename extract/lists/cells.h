/* Rows of cells, as spreadsheets save them (RFC 4180) and as people type them. */
#pragma once

#include "base/buf.h"

struct row {
	struct cell {
		struct span text; /* without its outer quotes */
		bool is_quoted;	  /* so a quote within it is doubled */
	} * cells;
	size_t count, capacity;
};

void row_release(struct row *row);
DEFINE_AUTO_RELEASE(row)

/*
 * Takes the next row, whose quoted cells may span lines, and which has at least one cell. A quote
 * that does not enclose a whole cell is text. False once *rest is used up.
 */
bool row_next(struct row *row, struct span *rest, char separator);

char *cell_dup(const struct cell *cell);
