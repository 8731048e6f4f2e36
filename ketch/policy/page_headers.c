#include "ketch/policy/page_headers.h"

#include "base/alloc.h"
#include "ketch/config/checks.h"
#include "ketch/config/keys.h"
#include "ketch/secrets/guard.h"
#include "ketch/secrets/secrets.h"

void page_headers_release(struct page_headers *headers)
{
	json_object_put(TAKE(headers->by_origin));
}

static struct span value_of(const char *line)
{
	return span_trim(span_of(strchr(line, ':') + 1));
}

/* "Bearer KEY" holds KEY. */
static struct span last_word(struct span text)
{
	const char *space = memrchr(text.data, ' ', text.len);

	return space ? span_after(text, (size_t)(space + 1 - text.data)) : text;
}

bool page_headers_add(struct page_headers *headers, const char *origin, struct span line,
		      struct error *err)
{
	bool has_colon = span_find(line, ":");
	AUTO_FREE char *name = span_dup(span_trim(span_cut(&line, ':')));
	AUTO_FREE char *lower = span_dup_lower(span_of(name));
	struct span value = span_trim(line);

	if (!has_colon || !value.len)
		return fail(err, ERROR_VALIDATION, "must be written as 'NAME: VALUE'");
	if (!check_page_header(name, value, err))
		return false;
	if (header_holds_key(name) && strcmp(lower, "cookie") != 0 &&
	    last_word(value).len >= SECRET_MIN_BYTES)
		guard_add_site_key(last_word(value));
	headers->by_origin = headers->by_origin ?: json_new_object();

	AUTO_FREE char *whole = xasprintf("%s: %.*s", name, SPAN_ARGS(value));

	json_put_string(json_member(headers->by_origin, origin)
				?: json_put_object(headers->by_origin, origin),
			lower, whole);
	return true;
}

bool page_headers_load(struct page_headers *headers, const struct config *config, struct error *err)
{
	json_object *configured = config_value(config, "page_headers");

	if (!configured)
		return true;
	json_object_object_foreach(configured, origin, own) {
		AUTO(url) struct url url = { 0 };

		if (!url_parse(&url, origin, err))
			return false;
		json_object_object_foreach(own, name, value) {
			AUTO_FREE char *line = xasprintf("%s: %s", name, json_as_string(value));

			if (!page_headers_add(headers, url.origin, span_of(line), err))
				return fail_within(err, "config page_headers");
		}
	}
	return true;
}

json_object *page_headers_for(const struct page_headers *headers, const struct url *url)
{
	return json_member(headers->by_origin, url->origin);
}

static void put_line(struct strlist *lines, const char *name, const char *line)
{
	for (size_t i = 0; i < lines->count; i++) {
		struct span rest = span_of(lines->items[i]);

		if (span_equals_nocase(span_cut(&rest, ':'), name)) {
			AUTO_FREE char *ours = lines->items[i];

			lines->items[i] = strcmp(name, "cookie") == 0
						  ? xasprintf("%s;%.*s", line, SPAN_ARGS(rest))
						  : xstrdup(line);
			return;
		}
	}
	strlist_add(lines, line);
}

void page_headers_apply(const struct page_headers *headers, const struct url *url,
			struct strlist *lines)
{
	json_object *own = page_headers_for(headers, url);

	if (!own)
		return;
	json_object_object_foreach(own, name, line)
		put_line(lines, name, json_as_string(line));
}

static void note_secret(const char *name, struct span value)
{
	secrets_add_own(value);
	secrets_add_own(last_word(value));
	while (strcmp(name, "cookie") == 0 && value.len) {
		struct span cookie = span_cut(&value, ';');

		span_cut(&cookie, '=');
		secrets_add_own(span_trim(cookie));
	}
}

void page_headers_note_secrets(const struct page_headers *headers, const struct url *url)
{
	json_object *own = page_headers_for(headers, url);

	if (!own)
		return;
	json_object_object_foreach(own, name, line)
		if (!header_is_plain(name))
			note_secret(name, value_of(json_as_string(line)));
}

struct digest page_headers_digest(const struct page_headers *headers, const struct url *url)
{
	json_object *own = page_headers_for(headers, url);
	AUTO(strlist) struct strlist lines = { 0 };

	if (!own)
		return (struct digest){ "" };
	json_object_object_foreach(own, name, line)
		strlist_addf(&lines, "%s: %s", name, value_of(json_as_string(line)).data);
	strlist_sort(&lines);
	return digest_of_parts((const char *const *)lines.items, lines.count);
}
