#include "workers/store/database.h"

#include <stdarg.h>

#define BUSY_STEP_MS 2

void database_init(void)
{
	char ignored;

	sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	sqlite3_randomness(sizeof(ignored), &ignored);
}

/* SQLite's own handler backs off to 100 ms, and so loses every race among many writers. */
static int wait_for_lock(void *unused, int tries)
{
	if (tries >= BUSY_WAIT_MS / BUSY_STEP_MS)
		return false;
	sqlite3_sleep(BUSY_STEP_MS);
	return true;
}

void database_wait_for_locks(sqlite3 *db, bool wait)
{
	sqlite3_busy_handler(db, wait ? wait_for_lock : NULL, NULL);
}

bool database_open(const char *path, sqlite3 **db, struct error *err)
{
	int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOFOLLOW;

	if (sqlite3_open_v2(path, db, flags, NULL) != SQLITE_OK)
		return database_fail(*db, err);
	/* An earlier, compromised worker may have written the file. */
	sqlite3_db_config(*db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
	sqlite3_db_config(*db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
	database_wait_for_locks(*db, true);
	return database_run(*db, "PRAGMA temp_store = MEMORY", err);
}

bool database_fail(sqlite3 *db, struct error *err)
{
	int code = sqlite3_errcode(db);

	if (code == SQLITE_BUSY || code == SQLITE_PROTOCOL)
		return fail(err, ERROR_PRECONDITION, "another process is holding its lock");
	return fail(err, ERROR_INTERNAL, "%s", sqlite3_errmsg(db));
}

bool database_run(sqlite3 *db, const char *sql, struct error *err)
{
	return sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK || database_fail(db, err);
}

bool database_number(sqlite3 *db, const char *sql, int64_t *number, struct error *err)
{
	AUTO(statement) sqlite3_stmt *query = database_prepare(db, sql, "");

	if (!query || sqlite3_step(query) != SQLITE_ROW)
		return database_fail(db, err);
	*number = sqlite3_column_int64(query, 0);
	return true;
}

bool database_transact(sqlite3 *db, bool (*work)(const void *arg, struct error *err),
		       const void *arg, struct error *err)
{
	if (database_run(db, "BEGIN IMMEDIATE", err) && work(arg, err) &&
	    database_run(db, "COMMIT", err))
		return true;
	sqlite3_exec(db, "ROLLBACK", NULL, NULL, NULL);
	return false;
}

static int bind_span(sqlite3_stmt *statement, int index, struct span bytes)
{
	return sqlite3_bind_blob64(statement, index, bytes.data, bytes.len, SQLITE_STATIC);
}

sqlite3_stmt *database_prepare(sqlite3 *db, const char *sql, const char *types, ...)
{
	AUTO(statement) sqlite3_stmt *statement = NULL;
	int status = sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
	va_list args;

	va_start(args, types);
	for (int i = 0; status == SQLITE_OK && types[i]; i++)
		if (types[i] == 'i')
			status = sqlite3_bind_int64(statement, i + 1, va_arg(args, int64_t));
		else if (types[i] == 'b')
			status = bind_span(statement, i + 1, va_arg(args, struct span));
		else
			status = sqlite3_bind_text(statement, i + 1, va_arg(args, const char *), -1,
						   SQLITE_STATIC);
	va_end(args);
	return status == SQLITE_OK ? TAKE(statement) : NULL;
}

bool database_complete(sqlite3 *db, sqlite3_stmt *statement, struct error *err)
{
	bool done = (statement && sqlite3_step(statement) == SQLITE_DONE) || database_fail(db, err);

	sqlite3_finalize(statement);
	return done;
}

struct span database_column(sqlite3_stmt *statement, int column)
{
	const char *bytes = sqlite3_column_blob(statement, column);

	return (struct span){ bytes ?: "", (size_t)sqlite3_column_bytes(statement, column) };
}
