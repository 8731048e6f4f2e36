#include "extract/markdown/grid.h"

#include "base/alloc.h"
#include "base/utf8.h"

#define HEADER_ROWS_MAX 3
/* Spans are cut to this, or to the longest row. A grid may have this many slots for each cell. */
#define SPAN_MAX 32
#define SLOTS_PER_CELL 16
#define SLOTS_MIN 1024

void grid_release(struct grid *grid)
{
	free(grid->rows);
	free(grid->slots);
	buf_release(&grid->text);
}

/* A dropped cell still takes its place; one that is not shown does not. */
static bool is_cell(const struct node *node)
{
	return (node->tag == TAG_TD || node->tag == TAG_TH) &&
	       !(node->flags & (NODE_HIDDEN | NODE_FURNITURE));
}

static bool is_bold(const struct node *node)
{
	for (; node && !node_is_text(node); node = node_only_child(node))
		if (node->tag == TAG_B || node->tag == TAG_STRONG || node_is(node, IS_HEADING) ||
		    (node->look & LOOK_BOLD))
			return true;
	return false;
}

/* Filings start a table with such a row, to set the widths of its columns. */
static bool is_blank_row(const struct node *row)
{
	for (const struct node *at = row; at; at = node_walk_shown(at, row))
		if (node_is_text(at) ? utf8_trim(node_text(at)).len
				     : at->tag == TAG_IMG || at->tag == TAG_TH ||
					       node_attribute(at, ATTR_ROWSPAN).len)
			return false;
	return true;
}

static bool groups_columns(const struct node *row)
{
	FOR_EACH_CHILD(cell, row)
		if (node_attribute(cell, ATTR_COLSPAN).len && is_bold(cell))
			return true;
	return false;
}

static bool is_header_row(const struct node *row, bool bold_counts)
{
	size_t headers = 0;

	FOR_EACH_CHILD(cell, row) {
		if (cell->tag == TAG_TH || (bold_counts && is_bold(cell)))
			headers++;
		else if (is_cell(cell) && node_text_size(cell, 3) > 2 * (cell == row->first_child))
			return row->parent->tag == TAG_THEAD;
	}
	return headers > 1 || (headers && !row->first_child->next) || row->parent->tag == TAG_THEAD;
}

static void add_row(struct grid *grid, const struct node *row)
{
	size_t cells = 0;

	FOR_EACH_CHILD(cell, row)
		cells += is_cell(cell);
	grid->rows = xgrow(grid->rows, &grid->row_capacity, grid->row_count, sizeof(*grid->rows));
	grid->rows[grid->row_count++] = row;
	grid->cell_count += cells;
	grid->longest_row = MAX(grid->longest_row, cells);
}

static void find_rows_in(struct grid *grid, const struct node *section)
{
	FOR_EACH_CHILD(row, section)
		if (row->tag == TAG_TR && !node_is_omitted(row) &&
		    (grid->row_count || !is_blank_row(row)))
			add_row(grid, row);
}

/* In the order shown, which puts the head first and the foot last wherever they are written. */
void grid_find_rows(struct grid *grid, const struct node *table)
{
	static const enum tag sections[] = { TAG_THEAD, TAG_TBODY, TAG_TFOOT };

	find_rows_in(grid, table); /* a selector may have picked a section */
	FOR_EACH(tag, sections)
		FOR_EACH_CHILD(section, table)
			if (section->tag == *tag && !node_is_omitted(section))
				find_rows_in(grid, section);
	while (grid->header_rows < MIN(grid->row_count, HEADER_ROWS_MAX) &&
	       (!grid->header_rows || grid->header_rows + 1 < grid->row_count) &&
	       is_header_row(grid->rows[grid->header_rows],
			     !grid->header_rows ||
				     groups_columns(grid->rows[grid->header_rows - 1])))
		grid->header_rows++;
}

static size_t span_in(const struct node *cell, enum attribute_id id, size_t most)
{
	int64_t count;

	if (!span_to_int(span_trim(node_attribute(cell, id)), &count) || count < 0)
		return 1;
	return count == 0 && id == ATTR_ROWSPAN ? most : MIN((size_t)MAX(count, 1), most);
}

/* False if the cell reaches past the grid's stride. */
static bool place_cell(struct grid *grid, const struct node *cell, size_t row, size_t *column)
{
	struct slot *line = grid->slots + row * grid->stride;
	size_t columns = span_in(cell, ATTR_COLSPAN, MAX(grid->longest_row, SPAN_MAX));
	size_t last_row = row + span_in(cell, ATTR_ROWSPAN, grid->row_count - row);

	while (*column < grid->stride && line[*column].cell)
		++*column;
	if (*column + columns > grid->stride)
		return false;

	struct slot filled = { .cell = cell,
			       .origin = (uint32_t)(row * grid->stride + *column),
			       .column = (uint32_t)*column };

	/* A span ends with its section, and where it meets another. */
	for (size_t r = row; r < last_row && grid->rows[r]->parent == cell->parent->parent; r++) {
		struct slot *slot = grid->slots + r * grid->stride + *column;

		for (size_t i = 0; i < columns && !slot[i].cell; i++)
			slot[i] = filled;
	}
	grid->width = MAX(grid->width, *column + 1);
	return true;
}

static bool place_cells(struct grid *grid)
{
	free(grid->slots);
	grid->slots = xcalloc(grid->row_count * grid->stride, sizeof(*grid->slots));
	for (size_t row = 0; row < grid->row_count; row++) {
		size_t column = 0;

		FOR_EACH_CHILD(cell, grid->rows[row])
			if (is_cell(cell) && !place_cell(grid, cell, row, &column))
				return false;
	}
	return true;
}

bool grid_lay_out(struct grid *grid)
{
	size_t most =
		MIN(SLOTS_PER_CELL * grid->cell_count + SLOTS_MIN, 2 * grid->cell_count + MIB);

	for (grid->stride = grid->longest_row; grid->stride * grid->row_count <= most;
	     grid->stride *= 2)
		if (place_cells(grid))
			return true;
	return false;
}
