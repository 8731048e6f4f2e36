#include "workers/store/pages.h"

#include "base/clock.h"
#include "base/utf8.h"
#include "ipc/packed.h"
#include "ipc/pages.h"
#include "workers/store/page_file.h"

static int64_t last_read_id;

static bool read_text(sqlite3_stmt *row, int column, struct buf *text)
{
	buf_add_span(text, column_bytes(row, column));
	return utf8_is_valid(buf_span(text));
}

static bool read_page(sqlite3_stmt *row, struct page *page)
{
	AUTO(json) json_object *record = NULL;
	AUTO(bulk) struct bulk bulk = { 0 };
	AUTO(error) struct error ignored = { 0 };

	return json_parse(column_bytes(row, 1), &record, &ignored) &&
	       record_decode(&page_type, page, record, &bulk, &ignored) &&
	       read_text(row, 2, &page->doc.markdown) && read_text(row, 3, &page->doc.links) &&
	       read_text(row, 4, &page->doc.source);
}

static bool fail_as_missing(sqlite3_stmt *query, struct error *err)
{
	return statement_finish(query, err) && fail(err, ERROR_NOT_FOUND, "not cached");
}

static bool get(void *request, void *reply, struct error *err)
{
	static const char sql[] =
		"SELECT id, record, markdown, iif(?2, links, NULL), iif(?3, source, NULL)"
		" FROM pages JOIN bodies USING (id) WHERE key = ?1";
	const struct page_get *wanted = request;
	struct page *page = reply;

	if (!page_file_open(err))
		return false;

	AUTO(statement)
	sqlite3_stmt *row = statement_bind(sql, "sii", wanted->key, (int64_t)wanted->want_links,
					   (int64_t)wanted->want_source);

	/* An entry that cannot be read is as good as none: the next fetch replaces it. */
	if (!statement_next(row) || !read_page(row, page))
		return fail_as_missing(row, err);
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
	sqlite3_stmt *update = statement_bind("UPDATE pages SET used_at_ms = ? WHERE id = ?", "ii",
					      wall_clock_ms(), TAKE(last_read_id));

	/* Not worth a wait or a warning: at worst the page is evicted a little early. */
	database_wait_for_locks(false);
	statement_next(update);
	database_wait_for_locks(true);
}

static bool forget(const char *key, struct error *err)
{
	return statement_run(statement_bind("DELETE FROM pages WHERE key = ?", "s", key), err);
}

static bool insert(const struct page_put *put, struct eviction *eviction, struct error *err)
{
	static const char add_key[] =
		"INSERT INTO pages(key, used_at_ms, fetched_at_ms, extractor_version)"
		" VALUES (?, ?, nullif(?, 0), ?)";
	static const char add_body[] =
		"INSERT INTO bodies VALUES (last_insert_rowid(), ?, ?, ?, ?)";
	const struct page *page = &put->page;
	AUTO(json) json_object *record = json_new_object();
	AUTO(bulk) struct bulk bulk = { 0 };

	record_encode(&page_type, page, record, &bulk);
	/* A page that cannot fit must not push out all the others. */
	if (bulk.total_size > (size_t)put->max_cache_bytes) {
		eviction->used_at_ms = wall_clock_ms();
		return true;
	}
	return statement_run(statement_bind(add_key, "siii", put->key, wall_clock_ms(),
					    page->absent ? 0 : page->fetched_at_ms,
					    page->extractor_version),
			     err) &&
	       statement_run(statement_bind(add_body, "bbbb", json_compact(record),
					    buf_span(&page->doc.markdown),
					    buf_span(&page->doc.links),
					    buf_span(&page->doc.source)),
			     err);
}

static bool evict_down_to(int64_t max_bytes, struct eviction *eviction, struct error *err)
{
	static const char evict_oldest[] =
		"DELETE FROM pages WHERE id = (SELECT id FROM pages ORDER BY used_at_ms, id LIMIT 1)"
		" RETURNING used_at_ms";
	int64_t block_size, blocks, free_blocks, used_at_ms;

	if (!statement_number(statement_bind("PRAGMA page_size", ""), &block_size, err) ||
	    !statement_number(statement_bind("PRAGMA page_count", ""), &blocks, err))
		return false;
	if (blocks * block_size <= max_bytes)
		return true;
	do {
		if (!statement_number(statement_bind("PRAGMA freelist_count", ""), &free_blocks,
				      err))
			return false;
		if ((blocks - free_blocks) * block_size <= max_bytes)
			break;
		if (!statement_number(statement_bind(evict_oldest, ""), &used_at_ms, err))
			return false;
		eviction->used_at_ms = MAX(eviction->used_at_ms, used_at_ms);
	} while (used_at_ms);
	return database_run("PRAGMA incremental_vacuum", err);
}

static bool insert_and_evict(const void *request, void *reply, struct error *err)
{
	const struct page_put *put = request;

	return forget(put->key, err) && insert(put, reply, err) &&
	       evict_down_to(put->max_cache_bytes, reply, err);
}

static bool put(void *request, void *reply, struct error *err)
{
	return page_file_open(err) && database_write(insert_and_evict, request, reply, err);
}

static bool get_note(void *request, void *reply, struct error *err)
{
	static const char sql[] =
		"SELECT stored_at_ms, text FROM pages JOIN notes USING (id) WHERE key = ?";
	const struct note_get *wanted = request;
	struct note *note = reply;

	if (!page_file_open(err))
		return false;

	AUTO(statement) sqlite3_stmt *row = statement_bind(sql, "s", wanted->key);

	if (!statement_next(row))
		return fail_as_missing(row, err);
	buf_add_span(&note->text, column_bytes(row, 1));
	note->stored_at_ms = sqlite3_column_int64(row, 0);
	return true;
}

static bool insert_note(const void *request, void *reply, struct error *err)
{
	static const char add_key[] = "INSERT INTO pages(key, used_at_ms) VALUES (?, ?)";
	static const char add_text[] = "INSERT INTO notes VALUES (last_insert_rowid(), ?, ?)";
	const struct note_put *put = request;

	return forget(put->key, err) &&
	       statement_run(statement_bind(add_key, "si", put->key, wall_clock_ms()), err) &&
	       statement_run(statement_bind(add_text, "ib", put->note.stored_at_ms,
					    buf_span(&put->note.text)),
			     err) &&
	       evict_down_to(put->max_cache_bytes, &(struct eviction){ 0 }, err);
}

static bool put_note(void *request, void *reply, struct error *err)
{
	return page_file_open(err) && database_write(insert_note, request, reply, err);
}

static bool select_fresh(const void *request, void *reply, struct error *err)
{
	static const char sql[] = "SELECT 1 FROM pages WHERE key = ?"
				  " AND fetched_at_ms BETWEEN ? AND ? AND extractor_version = ?";
	const struct fresh_get *wanted = request;
	struct fresh_keys *fresh = reply;
	int64_t now_ms = wall_clock_ms(), is_fresh;
	const char *key;

	for (struct span rest = buf_span(&wanted->keys); packed_next(&rest, &key);) {
		if (!statement_number(statement_bind(sql, "siii", key,
						     now_ms - wanted->lifetime_ms + 1, now_ms,
						     (int64_t)EXTRACTOR_VERSION),
				      &is_fresh, err))
			return false;
		if (is_fresh)
			packed_add(&fresh->keys, key);
	}
	return true;
}

static bool get_fresh(void *request, void *reply, struct error *err)
{
	return page_file_open(err) && database_read(select_fresh, request, reply, err);
}

static bool count(void *request, void *reply, struct error *err)
{
	static const char sql[] =
		"SELECT (SELECT count(*) FROM pages) - (SELECT count(*) FROM notes)";
	struct pages_usage *usage = reply;

	return page_file_open(err) &&
	       statement_number(statement_bind(sql, ""), &usage->entries, err);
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
	{ &fresh_get_type, &fresh_keys_type, get_fresh },
	{ &pages_count_type, &pages_usage_type, count },
	{ &pages_clear_type, &done_type, clear },
	{ 0 },
};
