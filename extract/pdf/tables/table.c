#include "extract/pdf/tables/table.h"

/* In points. Left and right pages have different margins, so places count from the table's own. */
#define PLACE_SLACK 12

void pdf_tables_free(struct pdf_table *tables)
{
	while (tables) {
		AUTO_FREE struct pdf_table *table = tables;

		for (size_t i = 0; i < table->rows * table->columns; i++)
			pdf_text_release(&table->cells[i]);
		free(table->cells);
		free(table->places);
		tables = table->next;
	}
}

static bool rows_match(const struct pdf_table *a, const struct pdf_table *b, size_t row)
{
	for (size_t i = row * a->columns; i < (row + 1) * a->columns; i++)
		if (!span_equals(pdf_text_span(&a->cells[i]), buf_string(&b->cells[i].bytes)))
			return false;
	return true;
}

static size_t count_repeated_rows(const struct pdf_table *first, const struct pdf_table *next)
{
	size_t count = 0;

	while (count < MIN(MAX(first->header_rows, 1), next->rows) &&
	       rows_match(first, next, count))
		count++;
	return count;
}

bool pdf_table_goes_on(const struct pdf_table *table, const struct pdf_table *next)
{
	double shift = next->box.left - table->box.left;

	if (table->columns != next->columns)
		return false;
	if (count_repeated_rows(table, next))
		return true;
	for (size_t i = 0; i < table->columns; i++)
		if (next->places[i].left - shift > table->places[i].right + PLACE_SLACK ||
		    next->places[i].right - shift < table->places[i].left - PLACE_SLACK)
			return false;
	/* A header of its own, which is set off from its body, starts another table. */
	return !next->has_marked_header;
}

static void add_row(const struct pdf_table *table, size_t row, const char *marker, uint32_t muted,
		    const struct pdf_context *context, struct buf *out)
{
	struct inline_text text = { 0 };

	buf_addf(out, "|%s%s", *marker ? " " : "", marker);
	for (size_t i = row * table->columns; i < (row + 1) * table->columns; i++) {
		pdf_text_write(&table->cells[i], 0, muted | table->look, context, &text);
		buf_add_repeated(out, ' ', text.marked.len > 0);
		inline_finish(&text, IN_CELL, out);
		buf_add_string(out, " |");
	}
	buf_release(&text.marked);
}

void pdf_table_write(const struct pdf_table *table, const struct pdf_context *context,
		     struct buf *out)
{
	if (table->header_rows)
		add_row(table, 0, "", PDF_BOLD, context, out);
	for (size_t i = 0; !table->header_rows && i <= table->columns; i++)
		buf_add_string(out, i ? " |" : "|");
	buf_add_string(out, "\n|");
	for (size_t i = 0; i < table->columns; i++)
		buf_add_string(out, " --- |");
	for (size_t row = table->header_rows > 0; row < table->rows; row++) {
		buf_add_char(out, '\n');
		add_row(table, row, "", 0, context, out);
	}
}

void pdf_table_write_on(const struct pdf_table *first, const struct pdf_table *next,
			const char *marker, const struct pdf_context *context, struct buf *out)
{
	size_t start = MIN(count_repeated_rows(first, next), next->rows - 1);

	for (size_t row = start; row < next->rows; row++) {
		buf_add_char(out, '\n');
		add_row(next, row, row == start ? marker : "", 0, context, out);
	}
}
