#include "extract/documents/common/cell_grid.h"

#include "base/alloc.h"

/* The writer cuts longer spans, which would move the cells after them. */
#define COLUMN_SPAN_MAX 32
#define HEADER_CELL_MAX_BYTES 400
#define HEADER_ROWS_MAX 3
/* Looking over this many empty columns costs about as much as a node. */
#define COLUMNS_PER_NODE 32

void cell_grid_release(struct cell_grid *grid)
{
	free(grid->cells);
	free(grid->lowest);
	*grid = (struct cell_grid){ .t = grid->t };
}

static uint32_t row_within_bounds(int64_t row)
{
	return (uint32_t)MIN(MAX(row, 0), INT32_MAX);
}

static uint16_t end_column_of(const struct placed_cell *cell, int64_t columns)
{
	return (uint16_t)MIN(cell->column + MAX(columns, 1), GRID_MAX_COLUMNS);
}

static int compare_cells(const void *left, const void *right)
{
	const struct placed_cell *a = left, *b = right;

	return a->row != b->row ? (a->row > b->row) - (a->row < b->row) : a->column - b->column;
}

static void note_lowest(struct cell_grid *grid, size_t column)
{
	if (column >= grid->lowest_count) {
		size_t count = 2 * column + 1;

		grid->lowest = xreallocarray(grid->lowest, count, sizeof(*grid->lowest));
		memset(grid->lowest + grid->lowest_count, 0,
		       (count - grid->lowest_count) * sizeof(*grid->lowest));
		grid->lowest_count = count;
	}
	grid->lowest[column] = (uint32_t)grid->count;
}

void cell_grid_put(struct cell_grid *grid, struct area area, struct node *content)
{
	if (area.column >= GRID_MAX_COLUMNS && node_shows_something(content))
		transcript_fail(grid->t, ERROR_UPSTREAM, "a table passes the limit of %d columns",
				GRID_MAX_COLUMNS);
	if (area.column >= GRID_MAX_COLUMNS || !transcript_is_sound(grid->t))
		return;

	struct placed_cell cell = { content, row_within_bounds(area.row),
				    .column = (uint16_t)MAX(area.column, 0) };

	cell.end_row = cell.row + MAX(row_within_bounds(area.rows), 1);
	cell.end_column = end_column_of(&cell, area.columns);
	grid->is_unsorted |= grid->count && compare_cells(&grid->cells[grid->count - 1], &cell) > 0;
	grid->cells = xgrow(grid->cells, &grid->capacity, grid->count, sizeof(cell));
	grid->cells[grid->count++] = cell;
	note_lowest(grid, cell.column);
}

void cell_grid_put_text(struct cell_grid *grid, int64_t row, int64_t column, struct span text)
{
	if (!text.len)
		return;

	struct node *cell = transcript_add(grid->t, NULL, TAG_TD);

	transcript_add_lines(grid->t, cell, text, &(struct run){ 0 });
	cell_grid_put(grid, (struct area){ row, column }, cell);
}

bool cell_grid_extend_down(struct cell_grid *grid, int64_t row, int64_t column)
{
	size_t number = (size_t)column < grid->lowest_count ? grid->lowest[column] : 0;

	if (!number || grid->cells[number - 1].end_row != row)
		return false;
	grid->cells[number - 1].end_row++;
	return true;
}

bool cell_grid_extend_right(struct cell_grid *grid, int64_t row, int64_t end_column)
{
	struct placed_cell *last = grid->count ? &grid->cells[grid->count - 1] : NULL;

	if (!last || last->row != row)
		return false;
	last->end_column = end_column_of(last, end_column - last->column);
	return true;
}

static void sort_cells(struct cell_grid *grid)
{
	if (TAKE(grid->is_unsorted))
		sort_array(grid->cells, grid->count, sizeof(*grid->cells), compare_cells);
}

static struct placed_cell *cell_at(struct cell_grid *grid, int64_t row, int64_t column)
{
	struct placed_cell key = { .row = row_within_bounds(row), .column = (uint16_t)column };

	sort_cells(grid);
	return grid->count && column < GRID_MAX_COLUMNS
		       ? bsearch(&key, grid->cells, grid->count, sizeof(key), compare_cells)
		       : NULL;
}

struct node *cell_grid_find(struct cell_grid *grid, int64_t row, int64_t column)
{
	const struct placed_cell *cell = cell_at(grid, row, column);

	return cell ? cell->content : NULL;
}

void cell_grid_merge(struct cell_grid *grid, struct area area)
{
	struct placed_cell *cell = cell_at(grid, area.row, area.column);

	if (cell) {
		cell->end_row = cell->row + MAX(row_within_bounds(area.rows), 1);
		cell->end_column = end_column_of(cell, area.columns);
	}
}

static void drop_empty_cells(struct cell_grid *grid)
{
	size_t kept = 0;

	for (size_t i = 0; i < grid->count; i++)
		if (node_shows_something(grid->cells[i].content))
			grid->cells[kept++] = grid->cells[i];
	grid->count = kept;
}

/* Sheets often start with lines of their own: merged across the table, or above a blank row. */
static size_t count_title_cells(const struct cell_grid *grid)
{
	const struct placed_cell *cells = grid->cells;
	size_t lone = 0, titles = 0;
	uint16_t first = UINT16_MAX, last = 0;

	while (lone + 1 < grid->count && cells[lone].end_row <= cells[lone + 1].row)
		lone++;
	for (size_t i = lone; i < grid->count; i++) {
		first = MIN(first, cells[i].column);
		last = MAX(last, cells[i].column);
	}
	for (size_t i = 0; i < lone && first < last && cells[i].column <= first; i++)
		if (cells[i].end_column > last || cells[i].end_row < cells[i + 1].row)
			titles = i + 1;
	return titles;
}

static void take_titles(struct cell_grid *grid, struct node *parent)
{
	size_t count = count_title_cells(grid);

	for (size_t i = 0; i < count; i++) {
		grid->cells[i].content->tag = TAG_DIV;
		node_insert(parent, grid->cells[i].content, NULL);
	}
	grid->count -= count;
	memmove(grid->cells, grid->cells + count, grid->count * sizeof(*grid->cells));
}

/*
 * Numbers the columns in which cells start, and returns how many there are. Places are one column
 * if all that starts at the first reaches over the others, as when rows are not quite aligned.
 */
static size_t renumber_columns(struct cell_grid *grid)
{
	size_t extent = 0, width = 0, reach = 0;

	for (size_t i = 0; i < grid->count; i++)
		extent = MAX(extent, grid->cells[i].end_column);
	transcript_spend(grid->t, (int64_t)extent / COLUMNS_PER_NODE, 0);

	AUTO_FREE struct {
		uint16_t least_end, number, ended; /* how many columns lie wholly before it */
	} *places = xcalloc(extent + 1, sizeof(*places));

	for (const struct placed_cell *cell = grid->cells; cell < grid->cells + grid->count; cell++)
		places[cell->column].least_end =
			MIN(places[cell->column].least_end ?: UINT16_MAX, cell->end_column);
	for (size_t at = 0; at < extent; at++) {
		if (!places[at].least_end)
			continue;
		width += at >= reach;
		reach = at >= reach ? places[at].least_end : MIN(reach, places[at].least_end);
		places[at].number = (uint16_t)(width - 1);
	}
	for (size_t at = extent + 1, ended = width; at-- > 0;) {
		ended = places[at].least_end ? places[at].number : ended;
		places[at].ended = (uint16_t)ended;
	}
	for (struct placed_cell *cell = grid->cells; cell < grid->cells + grid->count; cell++) {
		cell->column = places[cell->column].number;
		cell->end_column = places[cell->end_column].ended;
	}
	return width;
}

/* How many of the rows in which cells start lie above this one. */
static uint32_t rank_of(const uint32_t *rows, size_t count, uint32_t row)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = (low + count) / 2;

		if (rows[middle] < row)
			low = middle + 1;
		else
			count = middle;
	}
	return (uint32_t)low;
}

static size_t renumber_rows(struct cell_grid *grid)
{
	AUTO_FREE uint32_t *rows = xcalloc(grid->count, sizeof(*rows));
	size_t height = 0;

	for (size_t i = 0; i < grid->count; i++)
		if (!height || rows[height - 1] != grid->cells[i].row)
			rows[height++] = grid->cells[i].row;
	for (size_t i = 0, rank = 0; i < grid->count; i++) {
		struct placed_cell *cell = &grid->cells[i];

		rank += rows[rank] != cell->row;
		cell->end_row = cell->end_row == cell->row + 1
					? (uint32_t)rank + 1
					: rank_of(rows, height, cell->end_row);
		cell->row = (uint32_t)rank;
	}
	grid->header_rows = rank_of(rows, height, row_within_bounds(grid->header_rows));
	return height;
}

/* GFM's tables must have a header, so the first row is one unless it holds a page's worth. */
static int64_t count_header_rows(const struct cell_grid *grid)
{
	int64_t deepest = 1;
	bool groups_columns = false;

	if (grid->header_rows)
		return MIN(grid->header_rows, HEADER_ROWS_MAX);
	for (const struct placed_cell *cell = grid->cells;
	     cell < grid->cells + grid->count && cell->row == 0; cell++) {
		if (!grid->is_sheet && (node_text_size(cell->content, HEADER_CELL_MAX_BYTES) >=
						HEADER_CELL_MAX_BYTES ||
					node_holds_early(cell->content, IS_TABLE_PART)))
			return 0;
		deepest = MAX(deepest, cell->end_row);
		groups_columns |= cell->end_column - cell->column > 1 && cell->end_row == 1;
	}
	return groups_columns && deepest <= HEADER_ROWS_MAX ? deepest : 1;
}

static void set_span(struct transcript *t, struct node *cell, const char *name, uint32_t count)
{
	char text[sizeof("4294967295")];

	snprintf(text, sizeof(text), "%u", count);
	if (count > 1)
		transcript_set(t, cell, name, span_of(text));
}

static void add_cell(struct transcript *t, struct node *row, const struct placed_cell *cell,
		     enum tag tag)
{
	struct node *element = cell->content, *only = element->first_child;
	uint32_t rows = cell->end_row - cell->row,
		 columns = (uint32_t)(cell->end_column - cell->column);

	if (only->tag == TAG_P && !only->next)
		only->tag = TAG_SPAN;
	if (rows > 1 || columns > 1) {
		element = tree_new_element(&t->tree, tag, 2);
		element->look = cell->content->look;
		set_span(t, element, "rowspan", rows);
		set_span(t, element, "colspan", columns);
		node_move_children(element, cell->content, NULL);
	}
	element->tag = tag;
	node_insert(row, element, NULL);
}

static void add_rows(struct cell_grid *grid, size_t width, size_t height, struct node *section)
{
	struct transcript *t = grid->t;
	AUTO_FREE uint32_t *free_from = xcalloc(width, sizeof(*free_from));
	struct placed_cell *cell = grid->cells, *end = cell + grid->count;
	int64_t header_rows = count_header_rows(grid);

	for (uint32_t row = 0; row < height; row++) {
		struct node *line = transcript_add(t, section, TAG_TR);
		enum tag tag = row < header_rows ? TAG_TH : TAG_TD;

		for (size_t column = 0; column < width; column++) {
			for (; cell < end && cell->row == row && cell->column == column; cell++) {
				uint16_t stop = cell->column;

				while (stop < MIN(cell->end_column, column + COLUMN_SPAN_MAX) &&
				       free_from[stop] <= row)
					free_from[stop++] = cell->end_row;
				cell->end_column = stop;
				if (stop > column)
					add_cell(t, line, cell, tag);
				else /* it lies under a merged cell */
					transcript_count_hidden(t, cell->content);
			}
			if (free_from[column] <= row)
				transcript_add(t, line, tag);
		}
	}
}

void cell_grid_finish(struct cell_grid *grid, struct node *parent)
{
	struct transcript *t = grid->t;

	drop_empty_cells(grid);
	sort_cells(grid);
	if (grid->count && grid->is_sheet)
		take_titles(grid, parent);
	if (grid->count == 1) {
		grid->cells[0].content->tag = TAG_DIV;
		node_insert(parent, grid->cells[0].content, NULL);
	} else if (grid->count && transcript_is_sound(t)) {
		size_t width = renumber_columns(grid), height = renumber_rows(grid);

		if (transcript_expect(t, (int64_t)((width + 1) * height) - (int64_t)grid->count))
			add_rows(
				grid, width, height,
				transcript_add(t, transcript_add(t, parent, TAG_TABLE), TAG_TBODY));
	}
	cell_grid_release(grid);
}
