#include "ketch/cli/headers.h"

#include "base/places.h"
#include "ketch/loop/io.h"
#include "ketch/ops/pages/handle.h"

#define FILE_MAX_BYTES (128 * KIB)

/* What is no URL is left to fail by itself. */
static bool find_origin(const char *const *urls, size_t count, char **origin, struct error *err)
{
	for (size_t i = 0; i < count; i++) {
		AUTO(error) struct error ignored = { 0 };
		AUTO_FREE char *handled =
			is_handle(urls[i]) ? handle_resolve(urls[i], &ignored) : NULL;
		AUTO(url) struct url url = { 0 };

		if (!url_parse(&url, handled ?: urls[i], &ignored))
			continue;
		if (*origin && strcmp(*origin, url.origin) != 0)
			return fail(
				err, ERROR_VALIDATION,
				"--header and --header-file are for one origin, but the URLs name both %s and %s; give each its headers in config page_headers",
				*origin, url.origin);
		*origin = *origin ?: TAKE(url.origin);
	}
	return true;
}

static bool add_file(struct page_headers *headers, const char *origin, const char *path,
		     struct error *err)
{
	AUTO_FREE char *expanded = path_expand_home(path);
	AUTO(buf) struct buf text = { 0 };
	size_t number = 0, added = 0;

	if (!io_read_text(expanded, FILE_MAX_BYTES, &text, err))
		return fail_within(err, "cannot read --header-file %s", path);
	for (struct span rest = buf_span(&text), line; span_next_line(&rest, &line);) {
		number++;
		line = span_trim(line);
		if (!line.len || span_starts(line, "#"))
			continue;
		if (!page_headers_add(headers, origin, line, err))
			return fail_within(err, "%s, line %zu", path, number);
		added++;
	}
	return added || fail(err, ERROR_VALIDATION,
			     "%s holds no header; put 'NAME: VALUE' on each line", path);
}

bool headers_apply(const struct invocation *invocation, const char *const *urls, size_t count,
		   struct client *client, struct error *err)
{
	AUTO(strlist) struct strlist files = given_list(&invocation->given, "header-file");
	AUTO(strlist) struct strlist lines = given_list(&invocation->given, "header");
	const char *policy = locks_file_of(&invocation->config.locks, "page_headers");
	AUTO_FREE char *origin = NULL;

	if (!files.count && !lines.count)
		return true;
	if (policy)
		return fail(
			err, ERROR_PRECONDITION,
			"--header would change page_headers, which the policy %s locks; leave it out",
			policy);
	if (!find_origin(urls, count, &origin, err))
		return false;
	for (size_t i = 0; origin && i < files.count; i++)
		if (!add_file(&client->headers, origin, files.items[i], err))
			return false;
	for (size_t i = 0; origin && i < lines.count; i++)
		if (!page_headers_add(&client->headers, origin, span_of(lines.items[i]), err))
			return fail(err, err->kind, "--header %s", err->message);
	return true;
}
