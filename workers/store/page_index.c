#include "workers/store/page_index.h"

#include "base/alloc.h"
#include "ipc/passages.h"
#include "workers/store/eviction.h"
#include "workers/store/page_file.h"

/* Small enough that another process does not wait long for the lock. */
#define BATCH_BYTES MIB

static bool is_mostly_dead(int64_t *truth, struct error *err)
{
	return statement_number(statement_bind("SELECT dead * 2 > used FROM word_rows", ""), truth,
				err);
}

bool page_index_tidy(struct error *err)
{
	static const char empty_it[] =
		"UPDATE pages SET needs_index = 1 WHERE id IN (SELECT page FROM outlines);"
		"DELETE FROM passages;"
		"DELETE FROM outlines;"
		"INSERT INTO words(words) VALUES ('delete-all');"
		"UPDATE word_rows SET used = 0, dead = 0;";
	int64_t is_due;

	return is_mostly_dead(&is_due, err) && (!is_due || database_run(empty_it, err));
}

static bool tidy(const void *request, void *reply, struct error *err)
{
	return page_index_tidy(err);
}

static bool begin_indexing(int64_t *total, struct error *err)
{
	static const char count[] = "SELECT count(*) FROM pages WHERE needs_index";
	int64_t is_due;

	return is_mostly_dead(&is_due, err) &&
	       (!is_due || sqlite3_db_readonly(database, "main") ||
		database_write(tidy, NULL, NULL, err)) &&
	       statement_number(statement_bind(count, ""), total, err);
}

bool page_index_get_unindexed(void *request, void *reply, struct error *err)
{
	static const char sql[] =
		"SELECT id, key, record, markdown FROM pages JOIN bodies USING (id)"
		" WHERE needs_index AND id < ? ORDER BY id DESC";
	const struct unindexed_get *wanted = request;
	struct unindexed_pages *batch = reply;
	size_t bytes = 0;

	if (!page_file_open(err) || (!wanted->cursor && !begin_indexing(&batch->total, err)))
		return false;

	AUTO(statement) sqlite3_stmt *row = statement_bind(sql, "i", wanted->cursor ?: INT64_MAX);

	while (bytes < BATCH_BYTES && batch->items.count < UNINDEXED_PAGES_MAX &&
	       statement_next(row)) {
		AUTO(page) struct page page = { 0 };

		batch->cursor = sqlite3_column_int64(row, 0);
		if (!page_file_read_record(row, 2, &page) ||
		    !page_file_read_text(row, 3, &page.doc.markdown))
			continue;
		bytes += page.doc.markdown.len;
		*(struct index_item *)records_add(&batch->items, sizeof(struct index_item)) =
			(struct index_item){ xstrdup(column_text(row, 1)),
					     page.fetched_at_ms,
					     xstrdup(page_final_url(&page)),
					     { TAKE(page.doc.title), TAKE(page.doc.markdown) } };
	}
	return statement_finish(row, err);
}

/* Adds a byte to `sizes` for each passage. */
static bool insert_passages(int64_t page, int64_t first_row, struct span passages,
			    struct buf *sizes, struct error *err)
{
	static const char add_place[] = "INSERT INTO passages VALUES (?, ?, ?, ?, ?)";
	static const char add_words[] =
		"INSERT INTO words(rowid, heading, path, text) VALUES (?, ?, ?, ?)";

	for (struct passage new; passage_unpack(&passages, &new);) {
		int64_t number = (int64_t)sizes->len;
		size_t size =
			1 + (strlen(new.path_words) + strlen(new.text_words)) / SIZE_STEP_BYTES;

		if (!statement_run(statement_bind(add_place, "iiiis", page, number, new.start,
						  new.length, new.path),
				   err) ||
		    !statement_run(statement_bind(add_words, "isss", first_row + number,
						  new.heading_words, new.path_words,
						  new.text_words),
				   err))
			return false;
		buf_add_char(sizes, (char)MIN(size, UINT8_MAX));
	}
	return true;
}

static bool insert_page(const struct index_item *item, int64_t *rows_used, struct error *err)
{
	static const char find[] =
		"SELECT id FROM pages WHERE key = ? AND fetched_at_ms = ? AND needs_index";
	static const char add_outline[] = "INSERT INTO outlines VALUES (?, ?, ?, ?, ?, ?)";
	static const char mark[] = "UPDATE pages SET needs_index = 0 WHERE id = ?";
	AUTO(buf) struct buf sizes = { 0 };
	int64_t page, first_row = *rows_used;

	if (!statement_number(statement_bind(find, "si", item->key, item->fetched_at_ms), &page,
			      err))
		return false;
	if (!page)
		return true;
	if (!insert_passages(page, first_row, buf_span(&item->cut.passages), &sizes, err))
		return false;
	*rows_used += (int64_t)sizes.len;
	return statement_run(statement_bind(add_outline, "sissib", item->url, page, item->key,
					    item->text.title, first_row, buf_span(&sizes)),
			     err) &&
	       statement_run(statement_bind(mark, "i", page), err);
}

static bool insert_pages(const void *request, void *reply, struct error *err)
{
	const struct index_put *put = request;
	const struct index_item *items = put->items.items;
	int64_t rows_used;

	if (!statement_number(statement_bind("SELECT used FROM word_rows", ""), &rows_used, err))
		return false;
	for (size_t i = 0; i < put->items.count; i++)
		if (!insert_page(&items[i], &rows_used, err))
			return false;
	return statement_run(statement_bind("UPDATE word_rows SET used = ?", "i", rows_used), err);
}

static bool make_room(const void *request, void *reply, struct error *err)
{
	const struct index_put *put = request;

	return evict_down_to(put->max_cache_bytes, 0, reply, err);
}

/* FTS5 takes up its room only as it commits. */
bool page_index_put(void *request, void *reply, struct error *err)
{
	return page_file_open_for_writing(err) &&
	       database_write(insert_pages, request, NULL, err) &&
	       database_write(make_room, request, reply, err);
}

bool page_index_get_passage(void *request, void *reply, struct error *err)
{
	static const char sql[] =
		"SELECT record, path, substr(markdown, start + 1, length)"
		" FROM passages JOIN bodies ON id = page WHERE page = ? AND number = ?";
	const struct passage_get *wanted = request;
	struct found_passage *found = reply;

	if (!page_file_open(err))
		return false;

	AUTO(statement) sqlite3_stmt *row = statement_bind(sql, "ii", wanted->page, wanted->number);

	if (!statement_next(row) || !page_file_read_record(row, 0, &found->page))
		return page_file_fail_as_missing(row, err);
	found->path = xstrdup(column_text(row, 1));
	buf_add_span(&found->text, column_bytes(row, 2));
	eviction_note_read(wanted->page);
	return true;
}
