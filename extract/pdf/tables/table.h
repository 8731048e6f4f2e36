/* A table that has been found on a page. */
#pragma once

#include "extract/markdown/writer.h"
#include "extract/pdf/page/text.h"

struct pdf_table {
	struct pdf_box box;
	size_t rows, columns, header_rows;
	struct pdf_text *cells; /* row by row */
	struct pdf_box *places; /* for each column, the box around its text */
	bool has_marked_header; /* its first line is bold, and its last is not */
	uint32_t look;		/* that all of its words have, and that therefore says nothing */
	bool has_line;		/* among those of its page */
	struct pdf_table *next; /* in its document's list */
};

/* Frees the whole list. */
void pdf_tables_free(struct pdf_table *tables);

/* Whether a table at the top of a page carries on the one at the foot of the page before. */
bool pdf_table_goes_on(const struct pdf_table *table, const struct pdf_table *next);

/* Each adds GFM to `out`. The second puts `marker` in its first cell, and repeats no header. */
void pdf_table_write(const struct pdf_table *table, const struct pdf_context *context,
		     struct buf *out);
void pdf_table_write_on(const struct pdf_table *first, const struct pdf_table *next,
			const char *marker, const struct pdf_context *context, struct buf *out);
