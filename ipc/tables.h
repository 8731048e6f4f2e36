/* Has ketch-extract cut a provider's reply into rows, as base/reply_format.h describes. */
#pragma once

#include "base/reply_format.h"
#include "ipc/record.h"

struct table_spec {
	char *rows;
	char *pattern;
	struct strlist columns;
};
DECLARE_RECORD(table_spec)

struct tables_request {
	int64_t format; /* enum reply_format */
	char *content_type;
	struct records tables; /* of struct table_spec */
	bool has_long_cells;
	struct buf body;
};
DECLARE_RECORD(tables_request)

struct row {
	int64_t table;
	struct buf cells; /* with NUL after each */
};
DECLARE_RECORD(row)

struct tables_reply {
	struct records rows; /* the first ROWS_MAX of each table */
};
DECLARE_RECORD(tables_reply)

/* Empty if the row, which may be NULL, has no such cell. */
const char *row_cell(const struct row *row, size_t column);
