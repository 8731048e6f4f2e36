#include "workers/store/page_file.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "ipc/pages.h"

#define SCHEMA_VERSION 1

/*
 * `record` is a struct page as JSON, whose bulk fields are the columns after it. Bodies lie apart
 * so that noting a use rewrites only a small row.
 */
static const char schema[] =
	"CREATE TABLE pages(id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,"
	"  used_at_ms INTEGER NOT NULL);"
	"CREATE INDEX pages_by_use ON pages(used_at_ms);"
	"CREATE TABLE bodies(id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,"
	"  record BLOB NOT NULL, markdown BLOB NOT NULL, links BLOB NOT NULL, source BLOB NOT NULL);"
	"CREATE TABLE notes(id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,"
	"  stored_at_ms INTEGER NOT NULL, text BLOB NOT NULL);"
	"PRAGMA user_version = 1;";

/* Pages can be fetched again, so no write waits for the disk. */
static const char connection_settings[] = "PRAGMA synchronous = OFF;"
					  "PRAGMA foreign_keys = ON;"
					  "PRAGMA secure_delete = OFF;"
					  "PRAGMA journal_size_limit = 8388608;";

static char *path;
static sqlite3 *db;

void page_file_locate(const char *folder)
{
	path = xasprintf("%s/%s", folder, PAGES_FILE_NAME);
}

static bool create_tables(const void *unused, struct error *err)
{
	int64_t version;

	/* Another process may have been quicker. */
	return database_number(db, "PRAGMA user_version", &version, err) &&
	       (version != 0 || database_run(db, schema, err));
}

/* Processes that switch to WAL together can be told "busy" without a wait, so we wait here. */
static bool create(struct error *err)
{
	int64_t deadline = monotonic_ms() + BUSY_WAIT_MS;

	while (!database_run(db, "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL",
			     err)) {
		if (err->kind != ERROR_PRECONDITION || monotonic_ms() > deadline)
			return false;
		sqlite3_sleep(1);
	}
	return database_transact(db, create_tables, NULL, err);
}

static bool open_and_check(struct error *err)
{
	int64_t version;

	if (!database_open(path, &db, err) || !database_run(db, connection_settings, err) ||
	    !database_number(db, "PRAGMA user_version", &version, err))
		return false;
	if (version == 0)
		return create(err);
	return version == SCHEMA_VERSION ||
	       fail(err, ERROR_INTERNAL, "a newer ketch wrote it (format %" PRId64 ")", version);
}

sqlite3 *page_file_open(struct error *err)
{
	if (!db && !open_and_check(err))
		page_file_close();
	return db;
}

bool page_file_reset(struct error *err)
{
	page_file_close();

	bool done = database_open(path, &db, err);

	if (done) {
		/* Reading the schema first keeps WAL mode, which other processes may be using. */
		sqlite3_exec(db, "SELECT 1 FROM sqlite_schema LIMIT 1", NULL, NULL, NULL);
		sqlite3_db_config(db, SQLITE_DBCONFIG_RESET_DATABASE, 1, NULL);
		done = database_run(db, "PRAGMA auto_vacuum = INCREMENTAL; VACUUM", err);
	}
	page_file_close();
	return done && page_file_open(err) &&
	       database_run(db, "PRAGMA wal_checkpoint(TRUNCATE)", err);
}

void page_file_close(void)
{
	sqlite3_close(TAKE(db));
}
