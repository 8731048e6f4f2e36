#include "workers/store/database.h"

#include <ctype.h>
#include <stdarg.h>

#include "base/buf.h"
#include "base/clock.h"

#define BUSY_STEP_MS 2
#define BUSY_AGAIN_WAIT_MS 20
#define STATEMENTS_MAX 64

sqlite3 *database;

static const char *remedy_for_damage;
static int64_t gave_up_at_ms; /* on the lock; 0 once it was had again */

static struct compiled {
	const char *sql;
	sqlite3_stmt *statement;
} compiled[STATEMENTS_MAX];

void database_init(const char *remedy)
{
	char ignored;

	remedy_for_damage = remedy;
	sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	sqlite3_randomness(sizeof(ignored), &ignored);
}

/* SQLite's own handler backs off to 100 ms, and so loses every race among many writers. */
static int wait_for_lock(void *unused, int tries)
{
	/* The requests that queued up behind one long wait must not each add another. */
	bool is_again = gave_up_at_ms && monotonic_ms() < gave_up_at_ms + BUSY_WAIT_MS;

	if (tries >= (is_again ? BUSY_AGAIN_WAIT_MS : BUSY_WAIT_MS) / BUSY_STEP_MS) {
		gave_up_at_ms = monotonic_ms();
		return false;
	}
	sqlite3_sleep(BUSY_STEP_MS);
	return true;
}

void database_wait_for_locks(bool wait)
{
	sqlite3_busy_handler(database, wait ? wait_for_lock : NULL, NULL);
}

static bool open_as(const char *name, int flags, struct error *err)
{
	if (sqlite3_open_v2(name, &database, flags | SQLITE_OPEN_NOFOLLOW, NULL) != SQLITE_OK)
		return database_fail(err);
	/* An earlier, compromised worker may have written the file. */
	sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
	sqlite3_db_config(database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
	database_wait_for_locks(true);
	return database_run("PRAGMA temp_store = MEMORY", err);
}

bool database_open(const char *path, struct error *err)
{
	return open_as(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, err);
}

bool database_open_read_only(const char *path, const char *query, struct error *err)
{
	AUTO(buf) struct buf uri = { 0 };

	buf_add_string(&uri, "file:");
	for (const unsigned char *c = (const unsigned char *)path; *c; c++)
		buf_addf(&uri, isalnum(*c) ? "%c" : "%%%02X", *c);
	buf_addf(&uri, "?%s", query);
	return open_as(uri.data, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, err);
}

void database_close(void)
{
	FOR_EACH(entry, compiled)
		sqlite3_finalize(TAKE(*entry).statement);
	sqlite3_close(TAKE(database));
}

bool database_fail_as_damaged(struct error *err)
{
	return fail(err, ERROR_INTERNAL, "it is damaged; %s", remedy_for_damage);
}

bool database_fail_as_read_only(struct error *err)
{
	return fail(err, ERROR_INTERNAL,
		    "it is read-only; check its permissions, and its folder's");
}

bool database_fail(struct error *err)
{
	int code = sqlite3_errcode(database);
	int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(database)
								    : 0;

	if (code == SQLITE_BUSY || code == SQLITE_PROTOCOL)
		return fail_for_now(err, TROUBLE_LOCAL, ERROR_PRECONDITION,
				    "another process is holding its lock; try again");
	if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT)
		return fail_for_now(err, TROUBLE_LOCAL, ERROR_INTERNAL,
				    "the disk is full; make room on it");
	if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
		return database_fail_as_damaged(err);
	if (code == SQLITE_READONLY || cause == EROFS)
		return database_fail_as_read_only(err);
	if (code == SQLITE_CANTOPEN)
		return fail(err, ERROR_INTERNAL, "%s; check its permissions and the disk's room",
			    sqlite3_errmsg(database));
	return fail(err, ERROR_INTERNAL, "%s; if the disk is sound and has room, %s",
		    sqlite3_errmsg(database), remedy_for_damage);
}

bool database_run(const char *script, struct error *err)
{
	return sqlite3_exec(database, script, NULL, NULL, NULL) == SQLITE_OK || database_fail(err);
}

static bool finish(database_work *work, const void *request, void *reply, struct error *err)
{
	if (work(request, reply, err) && statement_run(statement_bind("COMMIT", ""), err))
		return true;
	sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
	return false;
}

bool database_write(database_work *work, const void *request, void *reply, struct error *err)
{
	if (!statement_run(statement_bind("BEGIN IMMEDIATE", ""), err))
		return false;
	gave_up_at_ms = 0;
	return finish(work, request, reply, err);
}

bool database_read(database_work *work, const void *request, void *reply, struct error *err)
{
	return statement_run(statement_bind("BEGIN", ""), err) && finish(work, request, reply, err);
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
