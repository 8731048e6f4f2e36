#include "workers/store/page_index.h"

#include "base/alloc.h"
#include "ipc/passages.h"
#include "workers/store/eviction.h"
#include "workers/store/page_file.h"
#include "workers/store/scope.h"

/* Small enough that another process does not wait long for the lock. */
#define BATCH_BYTES MIB

static bool is_mostly_dead(int64_t *truth, struct error *err)
{
	return statement_number(statement_bind("SELECT dead * 2 > used FROM word_rows", ""), truth,
				err);
}

bool page_index_has_column(const char *name, bool *has_it, struct error *err)
{
	static const char sql[] =
		"SELECT 1 FROM sqlite_schema WHERE name = 'passages' AND instr(sql, ?)";
	int64_t truth = 0;
	bool is_read = statement_number(statement_bind(sql, "s", name), &truth, err);

	*has_it = truth;
	return is_read;
}

static const char empty_the_index[] =
	"UPDATE pages SET needs_index = 1 WHERE id IN (SELECT page FROM outlines);"
	"DELETE FROM passages;"
	"DELETE FROM outlines;"
	"INSERT INTO words(words) VALUES ('delete-all');"
	"UPDATE word_rows SET used = 0, dead = 0;";

bool page_index_tidy(struct error *err)
{
	int64_t is_due;

	return is_mostly_dead(&is_due, err) && (!is_due || database_run(empty_the_index, err));
}

static bool add_columns(struct error *err)
{
	return database_run("ALTER TABLE passages ADD COLUMN anchor TEXT;"
			    "ALTER TABLE passages ADD COLUMN own_text TEXT",
			    err);
}

bool page_index_purge(struct error *err)
{
	int64_t dead;

	return statement_number(statement_bind("SELECT dead FROM word_rows", ""), &dead, err) &&
	       (!dead || database_run(empty_the_index, err));
}

static bool renew(const void *request, void *reply, struct error *err)
{
	bool is_current;

	if (!page_index_has_column("own_text", &is_current, err))
		return false;
	return is_current ? page_index_tidy(err)
			  : database_run(empty_the_index, err) && add_columns(err);
}

static bool renew_if_due(struct error *err)
{
	int64_t is_due;
	bool is_current;

	return is_mostly_dead(&is_due, err) &&
	       page_index_has_column("own_text", &is_current, err) &&
	       ((is_current && !is_due) || sqlite3_db_readonly(database, "main") ||
		database_write(renew, NULL, NULL, err));
}

/* Its rows are the id, key and record of each page that is not indexed, the newest first. */
static sqlite3_stmt *list_unindexed(int64_t below)
{
	return statement_bind("SELECT id, key, record FROM pages JOIN bodies USING (id)"
			      " WHERE needs_index AND id < ? ORDER BY id DESC",
			      "i", below ?: INT64_MAX);
}

static bool read_if_within(sqlite3_stmt *row, const struct library *library, struct page *page)
{
	const char *key = column_text(row, 1);

	return (!library->keys.len || page_keys_contain(&library->keys, key)) &&
	       page_file_read_record(row, 2, page) &&
	       library_has(library, page_final_url(page), key);
}

static bool count_unindexed(const struct library *library, int64_t *total, struct error *err)
{
	if (library_is_everything(library))
		return statement_number(
			statement_bind("SELECT count(*) FROM pages WHERE needs_index", ""), total,
			err);

	AUTO(statement) sqlite3_stmt *row = list_unindexed(0);

	while (statement_next(row)) {
		AUTO(page) struct page page = { 0 };

		*total += read_if_within(row, library, &page);
	}
	return statement_finish(row, err);
}

static bool read_markdown(int64_t page, struct buf *markdown)
{
	AUTO(statement)
	sqlite3_stmt *row = statement_bind("SELECT markdown FROM bodies WHERE id = ?", "i", page);

	return statement_next(row) && page_file_read_text(row, 0, markdown);
}

bool page_index_get_unindexed(void *request, void *reply, struct error *err)
{
	const struct unindexed_get *wanted = request;
	struct unindexed_pages *batch = reply;
	size_t bytes = 0;

	if (!page_file_open(err) ||
	    (!wanted->cursor &&
	     !(renew_if_due(err) && count_unindexed(&wanted->library, &batch->total, err))))
		return false;
	if (!wanted->cursor && !batch->total)
		return true;

	AUTO(statement) sqlite3_stmt *row = list_unindexed(wanted->cursor);

	while (bytes < BATCH_BYTES && batch->items.count < UNINDEXED_PAGES_MAX &&
	       statement_next(row)) {
		AUTO(page) struct page page = { 0 };
		int64_t id = sqlite3_column_int64(row, 0);

		if (!read_if_within(row, &wanted->library, &page) ||
		    !read_markdown(id, &page.doc.markdown))
			continue;

		struct index_item *item = records_add(&batch->items, sizeof(*item));

		batch->cursor = id;
		bytes += page.doc.markdown.len;
		*item = (struct index_item){ xstrdup(column_text(row, 1)),
					     page.fetched_at_ms,
					     xstrdup(page_final_url(&page)),
					     { TAKE(page.doc.title),
					       .markdown = TAKE(page.doc.markdown) } };
		item->text.url = xstrdup(item->url);
		buf_add_span(&item->text.anchors, span_of(page.doc.anchors));
	}
	return statement_finish(row, err);
}

/* Adds a byte to `sizes` for each passage. */
static bool insert_passages(int64_t page, int64_t first_row, struct span passages,
			    struct buf *sizes, struct error *err)
{
	static const char add_place[] =
		"INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, nullif(?, ''))";
	static const char add_words[] =
		"INSERT INTO words(rowid, heading, path, text) VALUES (?, ?, ?, ?)";

	for (struct passage new; passage_unpack(&passages, &new);) {
		int64_t number = (int64_t)sizes->len;
		size_t size =
			1 + (strlen(new.path_words) + strlen(new.text_words)) / SIZE_STEP_BYTES;

		if (!statement_run(statement_bind(add_place, "iiiisss", page, number, new.start,
						  new.length, new.path, new.anchor, new.text),
				   err) ||
		    !statement_run(statement_bind(add_words, "isss", first_row + number,
						  new.heading_words, new.path_words,
						  new.text_words),
				   err))
			return false;
		buf_add_char(sizes,
			     (char)(MIN(size, ROLE_UNIT - 1) + ROLE_UNIT * (size_t) new.role));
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
		"SELECT record, path, substr(markdown, start + 1, length), passages.*"
		" FROM passages JOIN bodies ON id = page WHERE page = ? AND number = ?";
	const struct passage_get *wanted = request;
	struct found_passage *found = reply;

	if (!page_file_open(err))
		return false;

	AUTO(statement) sqlite3_stmt *row = statement_bind(sql, "ii", wanted->page, wanted->number);

	if (!statement_next(row) || !page_file_read_record(row, 0, &found->page))
		return page_file_fail_as_missing(row, err);
	found->path = xstrdup(column_text(row, 1));
	/* A read-only index of version 1.0.0 lacks these two columns. */
	if (sqlite3_column_count(row) > 8)
		found->anchor = xstrdup(column_text(row, 8));
	if (sqlite3_column_count(row) > 9)
		buf_add_span(&found->text, column_bytes(row, 9));
	if (!found->text.len)
		buf_add_span(&found->text, column_bytes(row, 2));
	eviction_note_read(wanted->page);
	return true;
}
