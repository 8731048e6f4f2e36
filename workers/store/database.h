/*
 * What every store needs of SQLite: one defensive connection, statements, and errors in our terms.
 * An error is ERROR_PRECONDITION if the database was busy, and else ERROR_INTERNAL. A lock and a
 * full disk are TROUBLE_LOCAL.
 */
#pragma once

#include <sqlite3.h>

#include "base/error.h"
#include "base/span.h"

#define BUSY_WAIT_MS 1000

/* NULL while closed. */
extern sqlite3 *database;

/* Loads what SQLite would otherwise read from a file later. `remedy` is advised after damage. */
void database_init(const char *remedy);

/* The caller closes it even on failure. A file that cannot be written is opened for reading. */
MUST_CHECK bool database_open(const char *path, struct error *err);

/* Likewise, only for reading, with the query of one of SQLite's file: URIs. */
MUST_CHECK bool database_open_read_only(const char *path, const char *query, struct error *err);
void database_close(void);

/* A new connection waits, for up to BUSY_WAIT_MS. */
void database_wait_for_locks(bool wait);

/* Reports the last error. */
bool database_fail(struct error *err);
bool database_fail_as_damaged(struct error *err);
bool database_fail_as_read_only(struct error *err);

/* Runs any number of statements. */
MUST_CHECK bool database_run(const char *script, struct error *err);

typedef bool database_work(const void *request, void *reply, struct error *err);

/* Runs `work` under the write lock, and keeps all of it or nothing. */
MUST_CHECK bool database_write(database_work *work, const void *request, void *reply,
			       struct error *err);

/* Runs `work` on one state of the database. */
MUST_CHECK bool database_read(database_work *work, const void *request, void *reply,
			      struct error *err);

/*
 * Binds a parameter for each letter of `types`: s for a string, i for an int64_t, b for a struct
 * span, and p for a type's name and a pointer. `sql` must be a constant, since it is compiled only
 * once. Hold the result with AUTO(statement). It is NULL on failure, which the functions below
 * report.
 */
sqlite3_stmt *statement_bind(const char *sql, const char *types, ...);
void statement_end(sqlite3_stmt *statement);
DEFINE_AUTO_FREE(statement, sqlite3_stmt *, statement_end)

/* Steps to the next row. Once it is false, statement_finish() tells the end from an error. */
bool statement_next(sqlite3_stmt *statement);
MUST_CHECK bool statement_finish(sqlite3_stmt *statement, struct error *err);

/* These run a statement and end it. The number is the first that it yields, or else 0. */
MUST_CHECK bool statement_run(sqlite3_stmt *statement, struct error *err);
MUST_CHECK bool statement_number(sqlite3_stmt *statement, int64_t *number, struct error *err);

/* These last until the next step. NULL reads as empty. */
struct span column_bytes(sqlite3_stmt *row, int column);
const char *column_text(sqlite3_stmt *row, int column);
