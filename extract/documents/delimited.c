#include "extract/documents/delimited.h"

#include "extract/documents/common/cell_grid.h"
#include "extract/lists/cells.h"

#define SAMPLE_BYTES (64 * KIB)
#define SAMPLE_ROWS 50

/* How many rows have as many cells as the one before, and several. */
static size_t evenness(struct span text, char separator)
{
	AUTO(row) struct row row = { 0 };
	size_t even = 0, before = 0;

	text = span_first(text, SAMPLE_BYTES);
	for (int i = 0; i < SAMPLE_ROWS && row_next(&row, &text, separator); i++) {
		even += row.count > 1 && (row.count == before || !i);
		before = row.count > 1 ? row.count : before;
	}
	return even;
}

/* A tie goes to the rarer character, since decimal commas can be as even as the separators. */
static char take_separator(struct span *text)
{
	struct span rest = *text, line;
	char best = ',';
	size_t most = 0;

	/* Excel's way to say which it is. */
	if (span_next_line(&rest, &line) && line.len == strlen("sep=;") &&
	    span_starts_nocase(line, "sep=") && line.data[line.len - 1] > 0) {
		*text = rest;
		return line.data[line.len - 1];
	}
	for (const char *separator = "\t;,|"; *separator; separator++) {
		size_t even = evenness(*text, *separator);

		best = even > most ? *separator : best;
		most = MAX(most, even);
	}
	return best;
}

void delimited_read(struct transcript *t, struct span text)
{
	AUTO(cell_grid) struct cell_grid grid = { t, .is_sheet = true };
	AUTO(row) struct row row = { 0 };
	char separator = take_separator(&text);

	for (int64_t number = 0; transcript_is_sound(t) && row_next(&row, &text, separator);
	     number++)
		for (size_t i = 0; i < row.count && transcript_is_sound(t); i++) {
			AUTO_FREE char *unquoted =
				row.cells[i].is_quoted ? cell_dup(&row.cells[i]) : NULL;

			cell_grid_put_text(&grid, number, (int64_t)i,
					   unquoted ? span_of(unquoted) : row.cells[i].text);
		}
	cell_grid_finish(&grid, t->tree.body);
}
