/*
 * Cells at their places, which may be far apart, and the table that they make. Rows and columns in
 * which nothing starts are left out, so a place may as well be a distance from the margin.
 */
#pragma once

#include "extract/documents/common/transcript.h"

#define GRID_MAX_COLUMNS 16384

struct area {
	int64_t row, column, rows, columns;
};

struct cell_grid {
	struct transcript *t;
	struct placed_cell {
		struct node *content;
		uint32_t row, end_row;
		uint16_t column, end_column;
	} * cells;
	size_t count, capacity;
	bool is_unsorted;
	uint32_t *lowest; /* for each column, the number from 1 of the last cell to start in it */
	size_t lowest_count;
	int64_t header_rows; /* that the document marks as such */
	bool is_sheet;	     /* whose first rows may be a title */
};

void cell_grid_release(struct cell_grid *grid);
DEFINE_AUTO_RELEASE(cell_grid)

/* `content` is a TAG_TD without a parent. */
void cell_grid_put(struct cell_grid *grid, struct area area, struct node *content);

/* Has the cell just above take this place too. False if none starts in that column. */
bool cell_grid_extend_down(struct cell_grid *grid, int64_t row, int64_t column);

/* Has the last cell reach up to this column. False unless it starts in the same row. */
bool cell_grid_extend_right(struct cell_grid *grid, int64_t row, int64_t end_column);

/* Has the cell at the area's corner cover all of it. */
void cell_grid_merge(struct cell_grid *grid, struct area area);

/* The content of the cell that starts there, or NULL. */
struct node *cell_grid_find(struct cell_grid *grid, int64_t row, int64_t column);

/* Puts a cell of plain text. */
void cell_grid_put_text(struct cell_grid *grid, int64_t row, int64_t column, struct span text);

/* Adds the table, and empties the grid. */
void cell_grid_finish(struct cell_grid *grid, struct node *parent);
