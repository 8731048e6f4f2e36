/* The rows of a table, and the place of each cell once spans are counted. */
#pragma once

#include "extract/html/tree.h"

struct slot {
	const struct node *cell; /* NULL if none starts here or spans to here */
	uint32_t start, len;	 /* of its Markdown, in the grid's text */
	uint32_t origin;	 /* the slot where the cell starts */
	uint32_t column;	 /* and its column */
};

struct grid {
	const struct node **rows;
	size_t row_count, row_capacity;
	size_t cell_count, longest_row;
	size_t header_rows;
	size_t width, stride;
	struct slot *slots;
	struct buf text;
};

/* Finds the rows of a table, or of one section, and which of them are headers. */
void grid_find_rows(struct grid *grid, const struct node *table);

/* Fills the slots. False if the table is so ragged that they would be out of proportion to it. */
bool grid_lay_out(struct grid *grid);

void grid_release(struct grid *grid);
DEFINE_AUTO_RELEASE(grid)
