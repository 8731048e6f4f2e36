#include "extract/lists/url_list.h"

#include "base/format.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/url.h"
#include "base/utf8.h"
#include "extract/html/charset.h"

static bool fail_as_document(const char *path, struct error *err)
{
	return fail(err, ERROR_VALIDATION,
		    "%s is a document, and not a list of URLs; to read it, run: ketch extract%s%s",
		    path ?: "stdin", path ? " " : "", path ?: "");
}

static bool starts_as_document(struct span text)
{
	text = utf8_trim(span_first(text, KIB));
	return format_has_signature(text) ||
	       (span_starts(text, "<") && !starts_as_url(span_after(text, 1)));
}

/* A list may hold handles, or words that a rewrite turns into URLs, but those have no spaces. */
static bool is_prose(bool is_named_as_document, const struct strlist *lines)
{
	size_t urls = 0, phrases = 0;

	for (size_t i = 0; i < lines->count; i++) {
		bool is_url = starts_as_url(span_of(lines->items[i]));

		urls += is_url;
		phrases +=
			!is_url && !strstr(lines->items[i], "://") && strchr(lines->items[i], ' ');
	}
	return is_named_as_document ? urls * 2 < lines->count : phrases && !urls;
}

/* Takes what other programs print, and what ketch does: objects with a "url", and its results. */
static bool add_json(json_object *value, struct strlist *urls, struct error *err)
{
	json_object *list = json_member(value, "results") ?: json_member(value, "pages") ?: value;
	const char *url = json_as_string(json_member_nocase(value, "url") ?: value);

	if (url)
		strlist_add_span(urls, utf8_trim(span_of(url)));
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

bool url_list_parse_json(struct span text, struct strlist *urls, struct error *err)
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

bool url_list_parse(struct span bytes, const char *path, bool is_named_as_document,
		    struct listed *list, struct error *err)
{
	AUTO(buf) struct buf decoded = { 0 };

	list->name = path ?: "stdin";
	if (bytes.len > URL_LIST_MAX_BYTES && !starts_as_document(bytes))
		return fail(err, ERROR_VALIDATION,
			    "%s is larger than the limit of 64 MiB; split the list", list->name);

	/* UTF-16 is Excel's "Unicode text", and what PowerShell writes. */
	struct span text = is_utf16(bytes) ? charset_decode(bytes, NULL, CHARSET_TEXT, &decoded)
					   : utf8_skip_bom(bytes);

	if (starts_as_document(text))
		return fail_as_document(path, err);
	if (memchr(text.data, '\0', text.len))
		return fail(
			err, ERROR_VALIDATION,
			"%s is not UTF-8 text; save a list of URLs as CSV or text, or give a document to: ketch extract",
			list->name);
	if (starts_as_json(utf8_trim(text)))
		return url_list_parse_json(utf8_trim(text), &list->urls, err) ||
		       fail_within(err, "%s", list->name);
	url_table_read(text, list);
	return !is_prose(is_named_as_document, &list->urls) || fail_as_document(path, err);
}
