/* A table of data becomes a GFM table. One that only lays out a page becomes its cells' blocks. */
#include "base/alloc.h"
#include "extract/common/text.h"
#include "extract/markdown/converter.h"
#include "extract/markdown/grid.h"

/* A cell that spans rows is repeated in each, so that each reads alone, unless it is long. */
#define REPEATED_MAX_BYTES 120
/* Text in blocks of this size is a page's column, not a value; a table with headers may hold more.
 */
#define PLAIN_CELL_MAX_BYTES 500
#define HEADED_CELL_MAX_BYTES 4000
#define FIGURE_COLUMNS_MAX 4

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

	if (span_is_among_nocase(node_attribute(table, ATTR_ROLE), "presentation none") ||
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

static unsigned look_of_cell(const struct node *cell)
{
	return cell->look | (cell->parent->look & LOOK_STRUCK);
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
		convert_children_as(c, slot->cell, look_of_cell(slot->cell));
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
	const struct slot *line = &grid->slots[row * grid->stride], *slot = &line[column];
	const struct slot *origin = &grid->slots[slot->origin];
	/* A header is repeated over the columns that it groups, and a value down its rows. */
	bool repeats = row + 1 < grid->header_rows
			       ? origin >= line
			       : row >= grid->header_rows && origin->column == column;

	if (!slot->cell || (slot != origin && !(repeats && origin->len <= REPEATED_MAX_BYTES)))
		return SPAN("");
	return (struct span){ buf_string(&grid->text) + origin->start, origin->len };
}

enum column_use { COLUMN_EMPTY, COLUMN_OWN, COLUMN_JOINED /* to the one before */ };

static struct span without_emphasis(struct span text)
{
	while (text.len > 2 && text.data[0] == '*' && text.data[text.len - 1] == '*')
		text = (struct span){ text.data + 1, text.len - 2 };
	return text;
}

static bool are_parts_of_figure(struct span left, struct span right)
{
	return span_is_among(without_emphasis(left), "$ € £ ¥ ₹ US$ C$ A$ R$ ( $(") ||
	       span_is_among(without_emphasis(right), ") % )% %)");
}

/*
 * Filings give a figure's currency sign and closing bracket columns of their own. Two columns are
 * one if that is all that any row has in both.
 */
static bool continues_figures(const struct grid *grid, size_t first, size_t column)
{
	bool has_pair = false;

	for (size_t row = 0; row < grid->row_count; row++) {
		const struct slot *line = &grid->slots[row * grid->stride];
		size_t left = column - 1;

		while (left > first && !line[left].len)
			left--;
		if (!line[left].len || !line[column].len)
			continue;
		if (!are_parts_of_figure(text_at(grid, row, left), text_at(grid, row, column)))
			return false;
		has_pair = true;
	}
	return has_pair;
}

static uint8_t *find_column_uses(const struct grid *grid)
{
	uint8_t *uses = xcalloc(grid->stride, sizeof(*uses));
	size_t first = SIZE_MAX;

	for (size_t i = 0; i < grid->row_count * grid->stride; i++)
		uses[i % grid->stride] |= grid->slots[i].len ? COLUMN_OWN : COLUMN_EMPTY;
	for (size_t column = 0; column < grid->width; column++) {
		if (!uses[column])
			continue;
		if (first < column && column - first < FIGURE_COLUMNS_MAX &&
		    continues_figures(grid, first, column))
			uses[column] = COLUMN_JOINED;
		else
			first = column;
	}
	return uses;
}

/* Adds what a row has in the columns from `first` up to `end`. */
static void add_joined(const struct grid *grid, size_t row, size_t first, size_t end,
		       struct buf *out)
{
	const struct slot *line = &grid->slots[row * grid->stride];
	struct span part = text_at(grid, row, first);
	bool is_alone = true;

	for (size_t column = first + 1; column < end; column++)
		is_alone &= !line[column].len;
	if (is_alone) {
		buf_add_repeated(out, ' ', part.len > 0);
		buf_add_span(out, part);
		return;
	}

	/* Neighbouring stars would run together, so the parts share those of the longest. */
	struct span longest = { 0 };

	for (size_t column = first; column < end; column++)
		if (line[column].len && text_at(grid, row, column).len >= longest.len)
			longest = text_at(grid, row, column);

	size_t stars = (longest.len - without_emphasis(longest).len) / 2;

	buf_add_char(out, ' ');
	buf_add_repeated(out, '*', stars);
	for (size_t column = first; column < end; column++)
		if (line[column].len)
			buf_add_span(out, without_emphasis(text_at(grid, row, column)));
	buf_add_repeated(out, '*', stars);
}

/* Writes the rows from `first` up to `end` as one. False if they are blank. */
static bool add_line(const struct grid *grid, const uint8_t *uses, size_t first, size_t end,
		     struct buf *out)
{
	bool has_text = false;

	buf_add_char(out, '|');
	for (size_t column = 0, next; column < grid->width; column = next) {
		size_t start = out->len;

		for (next = column + 1; next < grid->width && uses[next] != COLUMN_OWN;)
			next++;
		if (!uses[column])
			continue;
		for (size_t row = first; row < end; row++)
			add_joined(grid, row, column, next, out);
		has_text |= out->len > start;
		buf_add_string(out, " |");
	}
	return has_text;
}

static void write_grid(struct writer *writer, const struct grid *grid)
{
	AUTO_FREE uint8_t *uses = find_column_uses(grid);
	AUTO(buf) struct buf out = { .ceiling = writer->out->ceiling };

	add_line(grid, uses, 0, grid->header_rows, &out);
	buf_add_string(&out, "\n|");
	for (size_t column = 0; column < grid->width; column++)
		buf_add_string(&out, uses[column] == COLUMN_OWN ? " --- |" : "");
	for (size_t row = grid->header_rows; row < grid->row_count; row++) {
		size_t len = out.len;

		buf_add_char(&out, '\n');
		if (!add_line(grid, uses, row, row + 1, &out))
			buf_set_len(&out, len);
	}
	if (grid->text.len)
		writer_add_block(writer, buf_span(&out));
	writer->out->overflowed |= out.overflowed || grid->text.overflowed;
}

void convert_row_as_line(struct converter *c, const struct node *row)
{
	size_t start = c->text->marked.len;

	FOR_EACH_CHILD(cell, row) {
		if (node_is_omitted(cell))
			continue;
		if (c->text->marked.len > start && c->text->gap != GAP_BREAK &&
		    node_text_size(cell, 1)) {
			c->text->gap = GAP_NONE;
			inline_add_text(c->text, SPAN("; "));
		}
		convert_children_as(c, cell, look_of_cell(cell));
	}
	writer_end_block(c->writer);
}

/* Whether the first row can name the cells below it, as plain text. */
static bool has_labels(const struct grid *grid)
{
	if (grid->header_rows != 1 || grid->row_count < 2 || grid->longest_row < 2 ||
	    grid->rows[0]->first_child == node_last_child(grid->rows[0]))
		return false;
	FOR_EACH_CHILD(cell, grid->rows[0])
		if (node_text_size(cell, REPEATED_MAX_BYTES) >= REPEATED_MAX_BYTES)
			return false;
	return true;
}

/* Cells that hold more than a GFM cell can are written as blocks, each under its column's name. */
static void convert_as_records(struct converter *c, struct grid *grid)
{
	for (struct slot *slot = grid->slots; slot < grid->slots + grid->stride; slot++) {
		slot->start = (uint32_t)grid->text.len;
		if (slot->cell && !node_is_omitted(slot->cell))
			text_add_line(&grid->text, converter_text_of(c, slot->cell));
		slot->len = (uint32_t)(grid->text.len - slot->start);
	}
	for (size_t i = grid->stride; i < grid->row_count * grid->stride; i++) {
		const struct slot *slot = &grid->slots[i];

		if (!slot->cell || slot->origin != i || node_is_omitted(slot->cell))
			continue;

		bool begun = inline_begin_style(c->text, STYLE_STRONG);

		if (node_text_size(slot->cell, 1))
			inline_add_text(c->text, text_at(grid, 0, slot->column));
		if (begun)
			inline_end_style(c->text);
		convert_block(c, slot->cell);
	}
}

void convert_table(struct converter *c, const struct node *table)
{
	AUTO(grid) struct grid grid = { .text.ceiling = c->writer->out->ceiling };
	bool is_nested = c->writer->place != IN_PARAGRAPH;

	grid_find_rows(&grid, table);

	bool needs_blocks = !is_nested && is_layout(&grid, table);

	if (!grid.cell_count || (needs_blocks && !(has_labels(&grid) && grid_lay_out(&grid)))) {
		convert_block(c, table);
		return;
	}
	writer_end_block(c->writer);
	FOR_EACH_CHILD(child, table)
		if (child->tag == TAG_CAPTION && !node_is_omitted(child))
			convert_block(c, child);
	if (needs_blocks) {
		convert_as_records(c, &grid);
	} else if (!is_nested && grid_lay_out(&grid)) {
		convert_cells(c, &grid);
		write_grid(c->writer, &grid);
	} else {
		/* GFM cannot nest tables. */
		for (size_t i = 0; i < grid.row_count; i++)
			convert_row_as_line(c, grid.rows[i]);
	}
}
