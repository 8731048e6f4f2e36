/* What every store needs of SQLite: a defensive connection, statements, and errors in our terms. */
#pragma once

#include <sqlite3.h>

#include "base/error.h"
#include "base/span.h"

#define BUSY_WAIT_MS 1000

DEFINE_AUTO_FREE(statement, sqlite3_stmt *, sqlite3_finalize)

/* Loads what SQLite would otherwise read from a file later. */
void database_init(void);

/* The caller closes *db even on failure. */
MUST_CHECK bool database_open(const char *path, sqlite3 **db, struct error *err);

/* A new connection waits, for up to BUSY_WAIT_MS. */
void database_wait_for_locks(sqlite3 *db, bool wait);

/* Reports the last error: ERROR_PRECONDITION if the database was busy, else ERROR_INTERNAL. */
bool database_fail(sqlite3 *db, struct error *err);

MUST_CHECK bool database_run(sqlite3 *db, const char *sql, struct error *err);

/* Runs a query that yields one integer. */
MUST_CHECK bool database_number(sqlite3 *db, const char *sql, int64_t *number, struct error *err);

/* Runs `work` under the write lock, and keeps all of it or nothing. */
MUST_CHECK bool database_transact(sqlite3 *db, bool (*work)(const void *arg, struct error *err),
				  const void *arg, struct error *err);

/*
 * Prepares a statement and binds one argument for each letter of `types`: s for a string, i for an
 * int64_t and b for a struct span. They must outlive the statement. NULL on failure.
 */
sqlite3_stmt *database_prepare(sqlite3 *db, const char *sql, const char *types, ...);

/* Steps a statement that yields no rows, and finalizes it. It may be NULL from a failed prepare. */
MUST_CHECK bool database_complete(sqlite3 *db, sqlite3_stmt *statement, struct error *err);

struct span database_column(sqlite3_stmt *statement, int column);
