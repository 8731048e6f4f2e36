#include "workers/store/pages.h"

#include "base/clock.h"
#include "base/utf8.h"
#include "ipc/pages.h"
#include "workers/store/page_file.h"

static sqlite3 *db;
static int64_t last_read_id;
static struct eviction eviction;

static bool connect_db(struct error *err)
{
	db = page_file_open(err);
	return db != NULL;
}

static bool read_text(sqlite3_stmt *row, int column, struct buf *text)
{
	buf_add_span(text, database_column(row, column));
	return utf8_is_valid(buf_span(text));
}

static bool read_page(sqlite3_stmt *row, struct page *page)
{
	AUTO(json) json_object *record = NULL;
	AUTO(bulk) struct bulk bulk = { 0 };
	AUTO(error) struct error ignored = { 0 };

	return json_parse(database_column(row, 1), &record, &ignored) &&
	       record_decode(&page_type, page, record, &bulk, &ignored) &&
	       read_text(row, 2, &page->doc.markdown) && read_text(row, 3, &page->doc.links) &&
	       read_text(row, 4, &page->doc.source);
}

static bool get(void *request, void *reply, struct error *err)
{
	const struct page_get *wanted = request;
	struct page *page = reply;

	if (!connect_db(err))
		return false;

	AUTO(statement)
	sqlite3_stmt *row = database_prepare(
		db,
		"SELECT id, record, markdown, iif(?2, links, NULL), iif(?3, source, NULL)"
		" FROM pages JOIN bodies USING (id) WHERE key = ?1",
		"sii", wanted->key, (int64_t)wanted->want_links, (int64_t)wanted->want_source);
	int status = row ? sqlite3_step(row) : SQLITE_ERROR;

	if (status != SQLITE_ROW && status != SQLITE_DONE)
		return database_fail(db, err);
	/* An entry that cannot be read is as good as none: the next fetch replaces it. */
	if (status == SQLITE_DONE || !read_page(row, page))
		return fail(err, ERROR_NOT_FOUND, "not cached");
	page->has_links &= wanted->want_links;
	page->has_source &= wanted->want_source;
	last_read_id = sqlite3_column_int64(row, 0);
	return true;
}

void pages_note_use(void)
{
	if (!last_read_id)
		return;

	AUTO(statement)
	sqlite3_stmt *update = database_prepare(db, "UPDATE pages SET used_at_ms = ? WHERE id = ?",
						"ii", wall_clock_ms(), TAKE(last_read_id));

	/* Not worth a wait or a warning: at worst the page is evicted a little early. */
	database_wait_for_locks(db, false);
	sqlite3_step(update);
	database_wait_for_locks(db, true);
}

static bool forget(const char *key, struct error *err)
{
	return database_complete(
		db, database_prepare(db, "DELETE FROM pages WHERE key = ?", "s", key), err);
}

static bool insert_key(const char *key, struct error *err)
{
	return database_complete(
		db,
		database_prepare(db, "INSERT INTO pages(key, used_at_ms) VALUES (?, ?)", "si", key,
				 wall_clock_ms()),
		err);
}

static bool insert(const struct page_put *put, struct error *err)
{
	const struct document *doc = &put->page.doc;
	AUTO(json) json_object *record = json_new_object();
	AUTO(bulk) struct bulk bulk = { 0 };

	record_encode(&page_type, &put->page, record, &bulk);
	/* A page that cannot fit must not push out all the others. */
	if (bulk.total_size > (size_t)put->max_cache_bytes) {
		eviction.used_at_ms = wall_clock_ms();
		return true;
	}
	return insert_key(put->key, err) &&
	       database_complete(
		       db,
		       database_prepare(
			       db, "INSERT INTO bodies VALUES (last_insert_rowid(), ?, ?, ?, ?)",
			       "bbbb", json_compact(record), buf_span(&doc->markdown),
			       buf_span(&doc->links), buf_span(&doc->source)),
		       err);
}

static bool evict_down_to(int64_t max_bytes, struct error *err)
{
	static const char evict_oldest[] =
		"DELETE FROM pages WHERE id = (SELECT id FROM pages ORDER BY used_at_ms, id LIMIT 1)";
	int64_t block_size, blocks, free_blocks;

	if (!database_number(db, "PRAGMA page_size", &block_size, err) ||
	    !database_number(db, "PRAGMA page_count", &blocks, err))
		return false;
	if (blocks * block_size <= max_bytes)
		return true;
	do {
		if (!database_number(db, "PRAGMA freelist_count", &free_blocks, err))
			return false;
		if ((blocks - free_blocks) * block_size <= max_bytes)
			break;
		if (!database_number(db, "SELECT min(used_at_ms) FROM pages", &eviction.used_at_ms,
				     err) ||
		    !database_run(db, evict_oldest, err))
			return false;
	} while (sqlite3_changes(db) > 0);
	return database_run(db, "PRAGMA incremental_vacuum", err);
}

static bool insert_and_evict(const void *request, struct error *err)
{
	const struct page_put *put = request;

	return forget(put->key, err) && insert(put, err) &&
	       evict_down_to(put->max_cache_bytes, err);
}

static bool put(void *request, void *reply, struct error *err)
{
	eviction = (struct eviction){ 0 };
	if (!connect_db(err) || !database_transact(db, insert_and_evict, request, err))
		return false;
	*(struct eviction *)reply = eviction;
	return true;
}

static bool get_note(void *request, void *reply, struct error *err)
{
	const struct note_get *wanted = request;
	struct note *note = reply;

	if (!connect_db(err))
		return false;

	AUTO(statement)
	sqlite3_stmt *row = database_prepare(
		db, "SELECT stored_at_ms, text FROM pages JOIN notes USING (id) WHERE key = ?", "s",
		wanted->key);
	int status = row ? sqlite3_step(row) : SQLITE_ERROR;

	if (status != SQLITE_ROW && status != SQLITE_DONE)
		return database_fail(db, err);
	if (status == SQLITE_DONE)
		return fail(err, ERROR_NOT_FOUND, "not cached");
	buf_add_span(&note->text, database_column(row, 1));
	note->stored_at_ms = sqlite3_column_int64(row, 0);
	return true;
}

static bool insert_note(const void *request, struct error *err)
{
	const struct note_put *put = request;

	return forget(put->key, err) && insert_key(put->key, err) &&
	       database_complete(
		       db,
		       database_prepare(db, "INSERT INTO notes VALUES (last_insert_rowid(), ?, ?)",
					"ib", put->note.stored_at_ms, buf_span(&put->note.text)),
		       err) &&
	       evict_down_to(put->max_cache_bytes, err);
}

static bool put_note(void *request, void *reply, struct error *err)
{
	return connect_db(err) && database_transact(db, insert_note, request, err);
}

static bool count(void *request, void *reply, struct error *err)
{
	struct pages_usage *usage = reply;

	return connect_db(err) &&
	       database_number(db,
			       "SELECT (SELECT count(*) FROM pages) - (SELECT count(*) FROM notes)",
			       &usage->entries, err);
}

static bool clear(void *request, void *reply, struct error *err)
{
	return page_file_reset(err);
}

const struct handler page_handlers[] = {
	{ &page_get_type, &page_type, get },
	{ &page_put_type, &eviction_type, put },
	{ &note_get_type, &note_type, get_note },
	{ &note_put_type, &done_type, put_note },
	{ &pages_count_type, &pages_usage_type, count },
	{ &pages_clear_type, &done_type, clear },
	{ 0 },
};
