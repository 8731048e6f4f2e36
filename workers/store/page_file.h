/* The page cache's file: its schema, opening and emptying it, and reading its rows. */
#pragma once

#include "ipc/pages.h"
#include "workers/store/database.h"

void page_file_locate(const char *folder);

/* Opens the file on first use, or once it has been replaced, and creates or checks its schema. */
MUST_CHECK bool page_file_open_for_writing(struct error *err);

/* The same, but a file that is read-only, or on a full disk, is still opened for reading. */
MUST_CHECK bool page_file_open(struct error *err);

/* Empties the file, whatever state it is in, and gives its space back. It needs no room. */
MUST_CHECK bool page_file_reset(struct error *err);

/* False for a column that is not what we wrote. A record leaves the page's bulk fields empty. */
MUST_CHECK bool page_file_read_record(sqlite3_stmt *row, int column, struct page *page);
MUST_CHECK bool page_file_read_text(sqlite3_stmt *row, int column, struct buf *text);

/* ERROR_NOT_FOUND, unless the query failed. */
bool page_file_fail_as_missing(sqlite3_stmt *query, struct error *err);
