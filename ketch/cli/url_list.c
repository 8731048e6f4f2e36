#include "ketch/cli/url_list.h"

#include <sys/stat.h>

#include <iconv.h>

#include "base/json.h"
#include "base/utf8.h"
#include "ketch/cli/cells.h"
#include "ketch/cli/url_table.h"
#include "ketch/loop/io.h"

#define LIST_MAX_BYTES (64 * MIB)

static const char *const list_endings[] = { ".txt", ".csv", ".tsv", ".json", ".jsonl", NULL };
static const char *const document_endings[] = { ".html", ".htm",      ".xhtml", ".xml", ".pdf",
						".md",	 ".markdown", ".rst",	NULL };

bool stdin_has_input(void)
{
	struct stat status;

	return fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
}

static bool has_ending(struct span name, const char *const *endings)
{
	while (*endings && !span_ends_nocase(name, *endings))
		endings++;
	return *endings != NULL;
}

bool is_named_as_list(const char *path)
{
	return has_ending(span_of(path), list_endings);
}

static bool fail_as_document(const char *path, struct error *err)
{
	return fail(err, ERROR_VALIDATION,
		    "%s is a document, and not a list of URLs; to read it, run: ketch extract%s%s",
		    path ?: "stdin", path ? " " : "", path ?: "");
}

static bool starts_as_document(struct span text)
{
	text = cell_trim(span_first(text, KIB));
	return span_starts(text, "%PDF-") ||
	       (span_starts(text, "<") && !starts_as_url(span_after(text, 1)));
}

/* A list may hold handles, or words that a rewrite turns into URLs, but those have no spaces. */
static bool is_prose(const char *path, const struct strlist *lines)
{
	size_t urls = 0, phrases = 0;

	for (size_t i = 0; i < lines->count; i++) {
		bool is_url = starts_as_url(span_of(lines->items[i]));

		urls += is_url;
		phrases +=
			!is_url && !strstr(lines->items[i], "://") && strchr(lines->items[i], ' ');
	}
	return has_ending(span_of(path), document_endings) ? urls * 2 < lines->count
							   : phrases && !urls;
}

/* Takes what other programs print, and what ketch does: objects with a "url", and its results. */
static bool add_json(json_object *value, struct strlist *urls, struct error *err)
{
	json_object *list = json_member(value, "results") ?: json_member(value, "pages") ?: value;
	const char *url = json_as_string(json_member_nocase(value, "url") ?: value);

	if (url)
		strlist_add_span(urls, cell_trim(span_of(url)));
	else if (!json_object_is_type(list, json_type_array))
		return fail(
			err, ERROR_VALIDATION,
			"entry %zu of the array of URLs must be a string, or have one as its \"url\"",
			urls->count + 1);
	for (size_t i = 0; !url && i < json_length(list); i++)
		if (!add_json(json_object_array_get_idx(list, i), urls, err))
			return false;
	return true;
}

static bool read_json(struct span text, struct strlist *urls, struct error *err)
{
	for (size_t at = 0; at < text.len;) {
		AUTO(json) json_object *value = NULL;

		if (!json_parse_next(text, &at, &value, err))
			return fail(
				err, ERROR_VALIDATION,
				"the array of URLs is %s; write it as [\"https://a\", \"https://b\"]",
				err->message);
		if (!add_json(value, urls, err))
			return false;
	}
	return urls->count ||
	       fail(err, ERROR_VALIDATION, "the array of URLs is empty; give at least one");
}

/* A title in brackets is not JSON. */
static bool starts_as_json(struct span text)
{
	struct span inside = span_trim(span_after(text, 1));

	return (span_starts(text, "[") || span_starts(text, "{")) && inside.len &&
	       strchr("\"[]{}", inside.data[0]);
}

/* Excel's "Unicode text" and PowerShell's files. Anything else stays as it is. */
static void decode_utf16(struct buf *text)
{
	if (!span_starts(buf_span(text), "\xff\xfe") && !span_starts(buf_span(text), "\xfe\xff"))
		return;

	iconv_t decoder = iconv_open("UTF-8", "UTF-16");
	AUTO(buf) struct buf decoded = { 0 };
	size_t left = text->len, room = left * 2;
	char *from = text->data, *to = buf_reserve(&decoded, room);

	if ((intptr_t)decoder == -1)
		return;
	if (iconv(decoder, &from, &left, &to, &room) != SIZE_MAX) {
		buf_set_len(&decoded, (size_t)(to - decoded.data));
		buf_release(text);
		*text = TAKE(decoded);
	}
	iconv_close(decoder);
}

static bool read_file(const char *path, struct strlist *urls, struct error *err)
{
	const char *name = path ?: "stdin";
	AUTO(buf) struct buf bytes = { 0 };

	if (!io_read_file(path, LIST_MAX_BYTES, &bytes, err))
		return fail_within(err, "cannot read URLs from %s", name);
	if (bytes.len > LIST_MAX_BYTES && !starts_as_document(buf_span(&bytes)))
		return fail(err, ERROR_VALIDATION,
			    "%s is larger than the limit of 64 MiB; split the list", name);
	decode_utf16(&bytes);

	struct span text = utf8_skip_bom(buf_span(&bytes));

	if (starts_as_document(text))
		return fail_as_document(path, err);
	if (strlen(text.data) != text.len)
		return fail(
			err, ERROR_VALIDATION,
			"%s is not UTF-8 text; save a list of URLs as CSV or text, or give a document to: ketch extract",
			name);
	if (starts_as_json(cell_trim(text)))
		return read_json(cell_trim(text), urls, err) || fail_within(err, "%s", name);
	url_table_read(text, name, urls);
	if (is_prose(path, urls))
		return fail_as_document(path, err);
	return urls->count ||
	       fail(err, ERROR_VALIDATION, "%s holds no URLs; put one on each line", name);
}

static bool is_regular_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* For arguments that were meant as files, and would else be blamed for lacking a scheme. */
static bool check_arguments(const struct strlist *args, struct error *err)
{
	struct span first = cell_trim(span_of(args->items[0]));
	size_t files = 0;

	while (files < args->count && is_regular_file(args->items[files]))
		files++;
	if (files == args->count)
		return fail(
			err, ERROR_VALIDATION,
			"the arguments are files; read documents with: ketch extract FILE...; or join lists of URLs on stdin");
	if (args->count > 1)
		return true;
	if (span_starts(first, "file://") && is_regular_file(first.data + strlen("file://")))
		return fail(
			err, ERROR_VALIDATION,
			"invalid URL \"%s\": only http:// and https:// are fetched; run: ketch extract %s",
			first.data, first.data + strlen("file://"));

	bool is_bare_name = !span_find(first, "/") && has_ending(first, document_endings);

	if (!span_find(first, ":") && (span_starts(first, "/") || span_starts(first, ".") ||
				       has_ending(first, list_endings) || is_bare_name))
		return fail(
			err, ERROR_VALIDATION,
			"invalid URL \"%.*s\": it has no scheme, and there is no such file; give an https:// URL or a file of them",
			SPAN_ARGS(first));
	return true;
}

bool url_list_read(const struct strlist *args, struct strlist *urls, bool *is_list,
		   struct error *err)
{
	struct span only = cell_trim(span_of(args->count == 1 ? args->items[0] : NULL));

	*is_list = true;
	if (args->count == 0 && !stdin_has_input())
		return fail(err, ERROR_VALIDATION,
			    "no URL was given; try: ketch scrape https://example.com");
	if (args->count == 0 || span_equals(only, "-"))
		return read_file(NULL, urls, err);
	if (span_starts(only, "["))
		return read_json(only, urls, err);
	if (args->count == 1 && access(args->items[0], F_OK) == 0)
		return read_file(args->items[0], urls, err);
	if (!check_arguments(args, err))
		return false;
	for (size_t i = 0; i < args->count; i++)
		strlist_add_span(urls, cell_trim(span_of(args->items[i])));
	*is_list = args->count > 1;
	return true;
}
