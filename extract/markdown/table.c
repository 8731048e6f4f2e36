/* A table of data becomes a GFM table. One that only lays out a page becomes its cells' blocks. */
#include "base/alloc.h"
#include "extract/markdown/converter.h"
#include "extract/text.h"

#define HEADER_ROWS_MAX 3
/* A cell that spans rows is repeated in each, so that each reads alone, unless it is long. */
#define REPEATED_MAX_BYTES 120
/* Text in blocks of this size is a page's column, not a value; a table with headers may hold more.
 */
#define PLAIN_CELL_MAX_BYTES 500
#define HEADED_CELL_MAX_BYTES 4000
/* Spans are cut to this, or to the longest row. A grid may have this many slots for each cell. */
#define SPAN_MAX 32
#define SLOTS_PER_CELL 16
#define SLOTS_MIN 1024

struct slot {
	const struct node *cell; /* NULL if none starts here or spans to here */
	uint32_t start, len;	 /* of its Markdown, in the grid's text */
	uint32_t origin;	 /* the slot where the cell starts */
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

static void grid_release(struct grid *grid)
{
	free(grid->rows);
	free(grid->slots);
	buf_release(&grid->text);
}
DEFINE_AUTO_RELEASE(grid)

/* A dropped cell still takes its place; one that is not shown does not. */
static bool is_cell(const struct node *node)
{
	return (node->tag == TAG_TD || node->tag == TAG_TH) &&
	       !(node->flags & (NODE_HIDDEN | NODE_FURNITURE));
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

/* In the order shown, which puts the head first and the foot last wherever they are written. */
static void find_rows(struct grid *grid, const struct node *table)
{
	static const enum tag sections[] = { TAG_THEAD, TAG_TBODY, TAG_TFOOT };

	FOR_EACH(tag, sections)
		FOR_EACH_CHILD(section, table)
			if (section->tag == *tag && !node_is_omitted(section))
				FOR_EACH_CHILD(row, section)
					if (row->tag == TAG_TR && !node_is_omitted(row))
						add_row(grid, row);
}

static bool is_bold(const struct node *node)
{
	while (node && node->tag != TAG_B && node->tag != TAG_STRONG && !node_is(node, IS_HEADING))
		node = node_only_child(node);
	return node;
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

static bool holds_page_parts(const struct node *cell, bool has_headers)
{
	size_t size = 0;
	bool has_blocks = false;

	for (const struct node *at = cell->first_child; at; at = node_walk_shown(at, cell)) {
		if ((at->flags & NODE_CODE) && code_has_lines(at))
			return true;
		if (!has_headers && (at->tag == TAG_TABLE || at->tag == TAG_BLOCKQUOTE ||
				     (at->tag >= TAG_H1 && at->tag <= TAG_H3)))
			return true;
		has_blocks |= size && (node_is(at, IS_BLOCK) || at->tag == TAG_BR);
		size += node_is_text(at) ? span_trim(node_text(at)).len : 0;
		if (has_blocks &&
		    size > (has_headers ? HEADED_CELL_MAX_BYTES : PLAIN_CELL_MAX_BYTES))
			return true;
	}
	return false;
}

static bool is_layout(const struct grid *grid, const struct node *table)
{
	bool has_headers = grid->header_rows;

	if (text_is_one_of(node_attribute(table, ATTR_ROLE), "presentation none") ||
	    (grid->longest_row < 2 && !(has_headers && grid->row_count > 1)))
		return true;
	for (size_t i = 0; i < grid->row_count; i++)
		has_headers |=
			grid->rows[i]->first_child && grid->rows[i]->first_child->tag == TAG_TH;
	for (size_t i = 0; i < grid->row_count; i++)
		FOR_EACH_CHILD(cell, grid->rows[i])
			if (!node_is_omitted(cell) &&
			    (holds_page_parts(cell, has_headers) ||
			     ((grid->longest_row < 2 || grid->row_count < 2) &&
			      node_holds_early(cell, IS_BLOCK))))
				return true;
	return false;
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

	struct slot filled = { .cell = cell, .origin = (uint32_t)(row * grid->stride + *column) };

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

/* False if the table is so ragged that its grid would be out of proportion to it. */
static bool lay_out(struct grid *grid)
{
	size_t most =
		MIN(SLOTS_PER_CELL * grid->cell_count + SLOTS_MIN, 2 * grid->cell_count + MIB);

	for (grid->stride = grid->longest_row; grid->stride * grid->row_count <= most;
	     grid->stride *= 2)
		if (place_cells(grid))
			return true;
	return false;
}

static void convert_cells(struct converter *c, struct grid *grid)
{
	unsigned muted = c->text->muted;
	struct list *outer = TAKE(c->list);

	c->writer->place = IN_CELL;
	for (size_t i = 0; i < grid->row_count * grid->stride; i++) {
		struct slot *slot = &grid->slots[i];

		if (!slot->cell || slot->origin != i || node_is_omitted(slot->cell))
			continue;
		c->text->muted =
			muted | (i < grid->header_rows * grid->stride ? 1U << STYLE_STRONG : 0);
		convert_children(c, slot->cell);
		slot->start = (uint32_t)grid->text.len;
		inline_finish(c->text, IN_CELL, &grid->text);
		slot->len = (uint32_t)(grid->text.len - slot->start);
	}
	c->writer->place = IN_PARAGRAPH;
	c->text->muted = muted;
	c->list = outer;
}

static struct span text_at(const struct grid *grid, size_t row, size_t column)
{
	size_t index = row * grid->stride + column;
	const struct slot *origin = &grid->slots[grid->slots[index].origin];
	bool starts_here = grid->slots[index].origin == index;
	bool same_row = grid->slots[index].origin / grid->stride == row;
	bool same_column = grid->slots[index].origin % grid->stride == column;
	/* A header is repeated over the columns that it groups, and a value down its rows. */
	bool repeats =
		row + 1 < grid->header_rows ? same_row : same_column && row >= grid->header_rows;

	if (!grid->slots[index].cell ||
	    !(starts_here || (repeats && origin->len <= REPEATED_MAX_BYTES)))
		return SPAN("");
	return (struct span){ buf_string(&grid->text) + origin->start, origin->len };
}

/* Writes the rows from `first` up to `end` as one. False if they are blank. */
static bool add_line(const struct grid *grid, const bool *used, size_t first, size_t end,
		     struct buf *out)
{
	bool has_text = false;

	buf_add_char(out, '|');
	for (size_t column = 0; column < grid->width; column++) {
		for (size_t row = first; used[column] && row < end; row++) {
			struct span text = text_at(grid, row, column);

			buf_add_repeated(out, ' ', text.len > 0);
			buf_add_span(out, text);
			has_text |= text.len > 0;
		}
		buf_add_string(out, used[column] ? " |" : "");
	}
	return has_text;
}

static void write_grid(struct writer *writer, const struct grid *grid)
{
	AUTO_FREE bool *used = xcalloc(grid->stride, sizeof(*used));
	AUTO(buf) struct buf out = { .ceiling = writer->out->ceiling };

	for (size_t i = 0; i < grid->row_count * grid->stride; i++)
		used[i % grid->stride] |= grid->slots[i].len > 0;
	add_line(grid, used, 0, grid->header_rows, &out);
	buf_add_string(&out, "\n|");
	for (size_t column = 0; column < grid->width; column++)
		buf_add_string(&out, used[column] ? " --- |" : "");
	for (size_t row = grid->header_rows; row < grid->row_count; row++) {
		size_t len = out.len;

		buf_add_char(&out, '\n');
		if (!add_line(grid, used, row, row + 1, &out))
			buf_set_len(&out, len);
	}
	if (grid->text.len)
		writer_add_block(writer, buf_span(&out));
	writer->out->overflowed |= out.overflowed || grid->text.overflowed;
}

/* GFM cannot nest tables, so one inside a cell gets a line for each row. */
static void convert_as_lines(struct converter *c, const struct grid *grid)
{
	for (size_t i = 0; i < grid->row_count; i++) {
		size_t start = c->text->marked.len;

		FOR_EACH_CHILD(cell, grid->rows[i]) {
			if (node_is_omitted(cell))
				continue;
			if (c->text->marked.len > start && c->text->gap != GAP_BREAK &&
			    node_text_size(cell, 1)) {
				c->text->gap = GAP_NONE;
				inline_add_text(c->text, SPAN("; "));
			}
			convert_children(c, cell);
		}
		writer_end_block(c->writer);
	}
}

void convert_table(struct converter *c, const struct node *table)
{
	AUTO(grid) struct grid grid = { .text.ceiling = c->writer->out->ceiling };
	bool is_nested = c->writer->place != IN_PARAGRAPH;

	find_rows(&grid, table);
	while (grid.header_rows < MIN(grid.row_count, HEADER_ROWS_MAX) &&
	       (!grid.header_rows || grid.header_rows + 1 < grid.row_count) &&
	       is_header_row(grid.rows[grid.header_rows], grid.header_rows == 0))
		grid.header_rows++;
	if (!grid.cell_count || (!is_nested && is_layout(&grid, table))) {
		convert_block(c, table);
		return;
	}
	writer_end_block(c->writer);
	FOR_EACH_CHILD(child, table)
		if (child->tag == TAG_CAPTION && !node_is_omitted(child))
			convert_block(c, child);
	if (is_nested || !lay_out(&grid)) {
		convert_as_lines(c, &grid);
		return;
	}
	convert_cells(c, &grid);
	write_grid(c->writer, &grid);
}
