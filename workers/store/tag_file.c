#include "workers/store/tag_file.h"

#include <inttypes.h>

#include "base/alloc.h"

#define APPLICATION_ID 0x6B746167 /* "ktag" */

/*
 * Step N takes a file from format N to N + 1, and an empty file has format 0. Users' files have
 * been through these steps, so never change one: add another.
 */
static const char *const migrations[] = {
	"CREATE TABLE tags(id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);"
	"CREATE TABLE bookmarks(tag INTEGER NOT NULL REFERENCES tags, url TEXT NOT NULL,"
	"  title TEXT NOT NULL, description TEXT NOT NULL, key TEXT NOT NULL,"
	"  tagged_at INTEGER NOT NULL, UNIQUE (url, tag));"
	"CREATE INDEX bookmarks_by_time ON bookmarks(tag, tagged_at DESC, url);"
	"CREATE INDEX bookmarks_by_key ON bookmarks(tag, key);",
};

#define CURRENT_FORMAT ((int64_t)LENGTH(migrations))

static const char *path;

/*
 * Landlock admits the journal's inode and no other, so it must never be deleted. Yet after a crash
 * SQLite rolls back, and deletes it, before the journal mode can be set. If it stays, the next read
 * repeats the rollback, which is harmless, and then empties it.
 */
static int keep_journal(const char *journal)
{
	return 0;
}

void tag_file_locate(const char *file)
{
	sqlite3_vfs *files = sqlite3_vfs_find(NULL);

	files->xSetSystemCall(files, "unlink", (sqlite3_syscall_ptr)keep_journal);
	path = file;
}

static bool read_format(int64_t *format, struct error *err)
{
	int64_t owner, tables;

	if (!statement_number(statement_bind("PRAGMA application_id", ""), &owner, err) ||
	    !statement_number(statement_bind("PRAGMA user_version", ""), format, err) ||
	    !statement_number(statement_bind("SELECT count(*) FROM sqlite_schema", ""), &tables,
			      err))
		return false;
	if (*format < 0 || (owner != APPLICATION_ID && (owner || *format || tables)))
		return fail(
			err, ERROR_VALIDATION,
			"it is another program's database; set KETCH_TAGS_PATH to another file");
	return *format <= CURRENT_FORMAT ||
	       fail(err, ERROR_VALIDATION,
		    "a newer ketch wrote it (format %" PRId64 "); upgrade ketch", *format);
}

static bool get_format(const void *request, void *format, struct error *err)
{
	return read_format(format, err);
}

static bool migrate(const void *request, void *reply, struct error *err)
{
	AUTO_FREE char *stamp =
		xasprintf("PRAGMA application_id = %d; PRAGMA user_version = %" PRId64,
			  APPLICATION_ID, CURRENT_FORMAT);
	int64_t format;

	/* Another process may have been quicker. */
	if (!read_format(&format, err))
		return false;
	while (format < CURRENT_FORMAT)
		if (!database_run(migrations[format++], err))
			return false;
	return database_run(stamp, err);
}

/* The journal mode is set only once the file is known to be ours, since that can write to it. */
static bool connect_to_file(struct error *err)
{
	int64_t format;

	return database_open(path, err) && database_run("PRAGMA cell_size_check = ON", err) &&
	       database_read(get_format, NULL, &format, err) &&
	       database_run("PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL", err);
}

bool tag_file_open(struct error *err)
{
	int64_t format;

	if ((database || connect_to_file(err)) && database_read(get_format, NULL, &format, err) &&
	    (format == CURRENT_FORMAT || database_write(migrate, NULL, NULL, err)))
		return true;
	database_close();
	return false;
}
