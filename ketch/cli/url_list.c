#include "ketch/cli/url_list.h"

#include <sys/stat.h>

#include "base/json.h"
#include "base/utf8.h"
#include "ketch/loop/io.h"

#define LIST_MAX_BYTES (64 * MIB)

bool stdin_has_input(void)
{
	struct stat status;

	return fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
}

/* Lists are pasted from pages and joined from files, so a BOM or no-break space can be anywhere. */
static struct span trim(struct span line)
{
	struct span kept = { line.data, 0 };

	while (line.len) {
		const char *start = line.data;
		uint32_t c = utf8_next(&line);

		if (utf8_is_space(c) || c == 0xFEFF || c == 0x200B)
			continue;
		kept.data = kept.len ? kept.data : start;
		kept.len = (size_t)(line.data - kept.data);
	}
	return kept;
}

static bool read_array(struct span text, struct strlist *urls, struct error *err)
{
	AUTO(json) json_object *array = NULL;

	if (!json_parse(text, &array, err))
		return fail(err, ERROR_VALIDATION,
			    "the array of URLs is %s; write it as [\"https://a\", \"https://b\"]",
			    err->message);
	for (size_t i = 0; i < json_length(array); i++) {
		const char *url = json_string_at(array, i);

		if (!url)
			return fail(err, ERROR_VALIDATION,
				    "entry %zu of the array of URLs must be a string", i + 1);
		strlist_add_span(urls, trim(span_of(url)));
	}
	return urls->count ||
	       fail(err, ERROR_VALIDATION, "the array of URLs is empty; give at least one");
}

static bool read_lines(const char *path, struct strlist *urls, struct error *err)
{
	const char *name = path ?: "stdin";
	AUTO(buf) struct buf text = { 0 };

	if (!io_read_file(path, LIST_MAX_BYTES, &text, err))
		return fail_within(err, "cannot read URLs from %s", name);
	if (text.len > LIST_MAX_BYTES)
		return fail(err, ERROR_VALIDATION,
			    "%s is larger than the limit of 64 MiB; split the list", name);
	if (strlen(buf_string(&text)) != text.len)
		return fail(err, ERROR_VALIDATION,
			    "%s is not UTF-8 text; save it as such, with one URL on each line",
			    name);
	for (struct span rest = buf_span(&text), line; span_next_line(&rest, &line);) {
		line = trim(line);
		if (line.len && line.data[0] != '#')
			strlist_add_span(urls, line);
	}
	return urls->count ||
	       fail(err, ERROR_VALIDATION, "%s holds no URLs; put one on each line", name);
}

bool url_list_read(const struct strlist *args, struct strlist *urls, bool *is_list,
		   struct error *err)
{
	struct span only = trim(span_of(args->count == 1 ? args->items[0] : NULL));

	*is_list = true;
	if (args->count == 0 && !stdin_has_input())
		return fail(err, ERROR_VALIDATION,
			    "no URL was given; try: ketch scrape https://example.com");
	if (args->count == 0 || span_equals(only, "-"))
		return read_lines(NULL, urls, err);
	if (span_starts(only, "["))
		return read_array(only, urls, err);
	if (args->count == 1 && access(args->items[0], F_OK) == 0)
		return read_lines(args->items[0], urls, err);
	if (!span_find(only, ":") &&
	    (span_starts(only, "/") || span_starts(only, ".") || span_ends_nocase(only, ".txt")))
		return fail(
			err, ERROR_VALIDATION,
			"invalid URL \"%.*s\": it has no scheme, and there is no such file; give an https:// URL or a file of them",
			SPAN_ARGS(only));
	for (size_t i = 0; i < args->count; i++)
		strlist_add_span(urls, trim(span_of(args->items[i])));
	*is_list = args->count > 1;
	return true;
}
