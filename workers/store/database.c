#include "workers/store/database.h"

#include <stdarg.h>

#define BUSY_STEP_MS 2
#define STATEMENTS_MAX 64

sqlite3 *database;

static struct compiled {
	const char *sql;
	sqlite3_stmt *statement;
} compiled[STATEMENTS_MAX];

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

void database_wait_for_locks(bool wait)
{
	sqlite3_busy_handler(database, wait ? wait_for_lock : NULL, NULL);
}

bool database_open(const char *path, struct error *err)
{
	int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOFOLLOW;

	if (sqlite3_open_v2(path, &database, flags, NULL) != SQLITE_OK)
		return database_fail(err);
	/* An earlier, compromised worker may have written the file. */
	sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
	sqlite3_db_config(database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
	database_wait_for_locks(true);
	return database_run("PRAGMA temp_store = MEMORY", err);
}

void database_close(void)
{
	FOR_EACH(entry, compiled)
		sqlite3_finalize(TAKE(*entry).statement);
	sqlite3_close(TAKE(database));
}

bool database_fail(struct error *err)
{
	int code = sqlite3_errcode(database);

	if (code == SQLITE_BUSY || code == SQLITE_PROTOCOL)
		return fail(err, ERROR_PRECONDITION, "another process is holding its lock");
	return fail(err, ERROR_INTERNAL, "%s", sqlite3_errmsg(database));
}

bool database_run(const char *script, struct error *err)
{
	return sqlite3_exec(database, script, NULL, NULL, NULL) == SQLITE_OK || database_fail(err);
}

static bool transact(const char *begin, database_work *work, const void *request, void *reply,
		     struct error *err)
{
	if (statement_run(statement_bind(begin, ""), err) && work(request, reply, err) &&
	    statement_run(statement_bind("COMMIT", ""), err))
		return true;
	sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
	return false;
}

bool database_write(database_work *work, const void *request, void *reply, struct error *err)
{
	return transact("BEGIN IMMEDIATE", work, request, reply, err);
}

bool database_read(database_work *work, const void *request, void *reply, struct error *err)
{
	return transact("BEGIN", work, request, reply, err);
}

static sqlite3_stmt *compile(const char *sql)
{
	struct compiled *entry = compiled;

	while (entry->sql && entry->sql != sql)
		entry++;
	assert(entry + 1 < compiled + STATEMENTS_MAX);
	entry->sql = sql;
	if (!entry->statement)
		sqlite3_prepare_v2(database, sql, -1, &entry->statement, NULL);
	return entry->statement;
}

static int bind_span(sqlite3_stmt *statement, int index, struct span bytes)
{
	return sqlite3_bind_blob64(statement, index, bytes.data, bytes.len, SQLITE_STATIC);
}

static int bind_pointer(sqlite3_stmt *statement, int index, va_list *args)
{
	const char *type = va_arg(*args, const char *);

	return sqlite3_bind_pointer(statement, index, va_arg(*args, void *), type, NULL);
}

sqlite3_stmt *statement_bind(const char *sql, const char *types, ...)
{
	sqlite3_stmt *statement = compile(sql);
	int status = statement ? SQLITE_OK : SQLITE_ERROR;
	va_list args;

	va_start(args, types);
	for (int i = 0; status == SQLITE_OK && types[i]; i++)
		if (types[i] == 'i')
			status = sqlite3_bind_int64(statement, i + 1, va_arg(args, int64_t));
		else if (types[i] == 'b')
			status = bind_span(statement, i + 1, va_arg(args, struct span));
		else if (types[i] == 'p')
			status = bind_pointer(statement, i + 1, &args);
		else
			status = sqlite3_bind_text(statement, i + 1, va_arg(args, const char *), -1,
						   SQLITE_STATIC);
	va_end(args);
	return status == SQLITE_OK ? statement : NULL;
}

/* A statement that was left on a row would keep its lock. */
void statement_end(sqlite3_stmt *statement)
{
	sqlite3_reset(statement);
}

bool statement_next(sqlite3_stmt *statement)
{
	return statement && sqlite3_step(statement) == SQLITE_ROW;
}

bool statement_finish(sqlite3_stmt *statement, struct error *err)
{
	return (statement && sqlite3_reset(statement) == SQLITE_OK) || database_fail(err);
}

bool statement_run(sqlite3_stmt *statement, struct error *err)
{
	int64_t ignored;

	return statement_number(statement, &ignored, err);
}

bool statement_number(sqlite3_stmt *statement, int64_t *number, struct error *err)
{
	*number = statement_next(statement) ? sqlite3_column_int64(statement, 0) : 0;
	return statement_finish(statement, err);
}

struct span column_bytes(sqlite3_stmt *row, int column)
{
	const char *bytes = sqlite3_column_blob(row, column);

	return (struct span){ bytes ?: "", (size_t)sqlite3_column_bytes(row, column) };
}

const char *column_text(sqlite3_stmt *row, int column)
{
	return (const char *)sqlite3_column_text(row, column) ?: "";
}
