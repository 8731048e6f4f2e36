#include "ketch/ops/tags/bookmarks.h"

#include "base/clock.h"
#include "base/utf8.h"
#include "ketch/ops/pages/page.h"
#include "ketch/secrets/secrets.h"

#define LINE_MAX_CHARS 180

static bool is_one_safe_line(struct span text)
{
	AUTO(buf) struct buf safe = { 0 };

	utf8_add_safe_line(&safe, text);
	return span_equals(text, buf_string(&safe));
}

static bool starts_with_space(struct span text)
{
	return utf8_is_space(utf8_next(&text));
}

bool tag_name_check(const char *tag, struct error *err)
{
	struct span name = span_of(tag);

	if (name.len == 0)
		return fail(err, ERROR_VALIDATION,
			    "the tag's name is empty; give one, such as raft");
	if (name.len > TAG_MAX_BYTES)
		return fail(err, ERROR_VALIDATION,
			    "the tag's name is longer than the limit of %d bytes; shorten it",
			    TAG_MAX_BYTES);
	if (!is_one_safe_line(name))
		return fail(
			err, ERROR_VALIDATION,
			"the tag's name has a control character, or is not UTF-8; leave that out");
	if (starts_with_space(name) || starts_with_space(utf8_last(name)))
		return fail(err, ERROR_VALIDATION,
			    "the tag \"%s\" starts or ends with white space; leave that out", tag);
	return true;
}

bool bookmark_url_check(const char *url, struct error *err)
{
	AUTO(url) struct url parsed = { 0 };

	return url_parse(&parsed, url, err);
}

char *bookmark_url(const char *given)
{
	AUTO_FREE char *masked = url_without_password(given);
	struct buf url = { 0 };

	utf8_add_safe_line(&url, span_trim(span_of(masked)));
	secrets_redact(&url);
	return buf_detach(&url);
}

struct digest bookmark_key(const struct client *client, const char *given)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	if (!client || !client_locate(client, given, &url, NULL, &ignored))
		return (struct digest){ "" };
	return page_key(client, &(struct page_request){ &url });
}

/* Ends a line that is too long at a word, if that keeps more than half of it. */
static void shorten(struct buf *line)
{
	struct span kept = utf8_first(buf_span(line), LINE_MAX_CHARS);
	const char *space = memrchr(kept.data, ' ', kept.len);

	/* A line that was cut before, as an imported one may be, stays as it is. */
	if (kept.len == line->len || span_equals(span_after(buf_span(line), kept.len), "…"))
		return;
	if (space && space > kept.data + utf8_first(kept, LINE_MAX_CHARS / 2).len)
		kept.len = (size_t)(space - kept.data);
	while (kept.len && strchr(" ,.;:-", kept.data[kept.len - 1]))
		kept.len--;
	buf_set_len(line, kept.len);
	buf_add_string(line, "…");
}

static char *short_line(const char *text)
{
	struct buf line = { 0 };

	utf8_add_collapsed(&line, span_of(text));
	secrets_redact(&line);
	shorten(&line);
	return buf_detach(&line);
}

void bookmarks_add(struct buf *list, struct bookmark bookmark)
{
	AUTO_FREE char *url = bookmark_url(bookmark.url), *title = short_line(bookmark.title),
		       *description = short_line(bookmark.description);

	bookmark.url = url;
	bookmark.title = title;
	bookmark.description = description;
	bookmark_pack(list, &bookmark);
}

json_object *bookmark_json(const struct bookmark *bookmark)
{
	AUTO_FREE char *tagged_at = timestamp_text(bookmark->tagged_at * SECOND_MS);
	json_object *object = json_new_object();

	json_put_string(object, "url", bookmark->url);
	json_put_optional(object, "title", bookmark->title);
	json_put_optional(object, "description", bookmark->description);
	json_put_string(object, "tagged_at", tagged_at);
	return object;
}
