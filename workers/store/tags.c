#include "workers/store/tags.h"

#include "base/packed.h"
#include "ipc/tags.h"
#include "workers/store/tag_file.h"

/* The id is 0 if there is no such tag. */
static bool find_tag(const char *name, int64_t *id, struct error *err)
{
	return statement_number(statement_bind("SELECT id FROM tags WHERE name = ?", "s", name), id,
				err);
}

static bool find_or_add_tag(const char *name, int64_t *id, struct error *err)
{
	static const char add[] = "INSERT INTO tags(name) VALUES (?)";

	return find_tag(name, id, err) &&
	       (*id ||
		(statement_run(statement_bind(add, "s", name), err) && find_tag(name, id, err)));
}

static bool insert(const struct bookmark *new, bool keeps_newer, struct error *err)
{
	static const char sql[] =
		"INSERT INTO bookmarks VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (url, tag) DO UPDATE SET"
		"  title = iif(?3 = '', title, ?3), description = iif(?4 = '', description, ?4),"
		"  key = iif(?5 = '', key, ?5), tagged_at = ?6"
		" WHERE NOT ?7 OR tagged_at < ?6";
	int64_t tag;

	return find_or_add_tag(new->tag, &tag, err) &&
	       statement_run(statement_bind(sql, "issssii", tag, new->url, new->title,
					    new->description, new->key, new->tagged_at,
					    (int64_t)keeps_newer),
			     err);
}

/* Where nothing would change nothing is written, so most fetches wait for no disk. */
static bool fill_gaps(const struct bookmark *new, struct error *err)
{
	static const char sql[] =
		"UPDATE bookmarks SET title = iif(title = '', ?2, title),"
		"  description = iif(description = '', ?3, description), key = ?4"
		" WHERE url = ?1"
		"  AND (key != ?4 OR (title = '' AND ?2 != '') OR (description = '' AND ?3 != ''))";

	return statement_run(
		statement_bind(sql, "ssss", new->url, new->title, new->description, new->key), err);
}

static bool insert_all(const void *request, void *reply, struct error *err)
{
	const struct bookmarks_put *put = request;
	struct bookmark new;

	for (struct span rest = buf_span(&put->bookmarks); rest.len;) {
		if (!bookmark_unpack(&rest, &new))
			return fail(err, ERROR_INTERNAL,
				    "a bookmark is malformed; check the clock");
		if (!(*new.tag ? insert(&new, put->keeps_newer, err) : fill_gaps(&new, err)))
			return false;
	}
	return true;
}

static bool put(void *request, void *reply, struct error *err)
{
	return tag_file_open(err) && database_write(insert_all, request, reply, err);
}

static bool select_keys(int64_t tag, struct tag_contents *contents, struct error *err)
{
	AUTO(statement)
	sqlite3_stmt *row =
		statement_bind("SELECT key FROM bookmarks WHERE tag = ? ORDER BY key", "i", tag);

	for (; statement_next(row); contents->entries++) {
		struct span key = column_bytes(row, 0);

		buf_add_span(&contents->keys, key);
		buf_add_repeated(&contents->keys, '\0', key.len > 0);
	}
	return statement_finish(row, err);
}

static bool select_newest(int64_t tag, int64_t limit, struct buf *bookmarks, struct error *err)
{
	static const char sql[] = "SELECT url, title, description, key, tagged_at FROM bookmarks"
				  " WHERE tag = ? ORDER BY tagged_at DESC, url LIMIT ?";
	AUTO(statement) sqlite3_stmt *row = statement_bind(sql, "ii", tag, limit);

	while (statement_next(row))
		bookmark_pack(bookmarks,
			      &(struct bookmark){ "", column_text(row, 0), column_text(row, 1),
						  column_text(row, 2), column_text(row, 3),
						  sqlite3_column_int64(row, 4) });
	return statement_finish(row, err) &&
	       (bookmarks->len <= TAGS_LIST_MAX_BYTES ||
		fail(err, ERROR_VALIDATION,
		     "the tag's entries pass the limit of 256 MiB; ask for fewer of them"));
}

static bool select_contents(const void *request, void *reply, struct error *err)
{
	const struct tag_get *wanted = request;
	struct tag_contents *contents = reply;
	int64_t tag;

	return find_tag(wanted->tag, &tag, err) && select_keys(tag, contents, err) &&
	       select_newest(tag, wanted->limit, &contents->bookmarks, err);
}

static bool get(void *request, void *reply, struct error *err)
{
	return tag_file_open(err) && database_read(select_contents, request, reply, err);
}

static bool delete_urls(int64_t tag, struct span urls, struct tag_removal *removal,
			struct error *err)
{
	static const char sql[] = "DELETE FROM bookmarks WHERE tag = ? AND url = ?";

	for (const char *url; packed_next(&urls, &url);) {
		if (!statement_run(statement_bind(sql, "is", tag, url), err))
			return false;
		if (sqlite3_changes(database))
			removal->removed++;
		else
			packed_add(&removal->missing, url);
	}
	return true;
}

static bool delete_all(int64_t tag, struct tag_removal *removal, struct error *err)
{
	if (!statement_run(statement_bind("DELETE FROM bookmarks WHERE tag = ?", "i", tag), err))
		return false;
	removal->removed = sqlite3_changes(database);
	return true;
}

static bool delete_entries(const void *request, void *reply, struct error *err)
{
	static const char drop_if_empty[] =
		"DELETE FROM tags WHERE id = ?1"
		" AND NOT EXISTS (SELECT 1 FROM bookmarks WHERE tag = ?1)";
	const struct tag_remove *unwanted = request;
	int64_t tag;

	return find_tag(unwanted->tag, &tag, err) &&
	       (unwanted->urls.len ? delete_urls(tag, buf_span(&unwanted->urls), reply, err)
				   : delete_all(tag, reply, err)) &&
	       statement_run(statement_bind(drop_if_empty, "i", tag), err);
}

static bool remove_entries(void *request, void *reply, struct error *err)
{
	return tag_file_open(err) && database_write(delete_entries, request, reply, err);
}

static bool verify(struct error *err)
{
	AUTO(statement) sqlite3_stmt *verdict = statement_bind("PRAGMA quick_check(1)", "");

	return (statement_next(verdict) && strcmp(column_text(verdict, 0), "ok") == 0) ||
	       (statement_finish(verdict, err) && database_fail_as_damaged(err));
}

static bool select_names(const void *request, void *reply, struct error *err)
{
	const struct tags_list *wanted = request;
	struct tags_survey *survey = reply;
	AUTO(statement)
	sqlite3_stmt *row = statement_bind("SELECT name FROM tags ORDER BY name", "");

	for (; statement_next(row); survey->tags++)
		packed_add(&survey->names, column_text(row, 0));
	return statement_finish(row, err) &&
	       statement_number(statement_bind("SELECT count(*) FROM bookmarks", ""),
				&survey->entries, err) &&
	       (!wanted->verifies || verify(err));
}

static bool list(void *request, void *reply, struct error *err)
{
	return tag_file_open(err) && database_read(select_names, request, reply, err);
}

const struct handler tag_handlers[] = {
	{ &bookmarks_put_type, &done_type, put },
	{ &tag_get_type, &tag_contents_type, get },
	{ &tag_remove_type, &tag_removal_type, remove_entries },
	{ &tags_list_type, &tags_survey_type, list },
	{ 0 },
};
