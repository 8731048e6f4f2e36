#include "ketch/cli/url_list.h"

#include <sys/stat.h>

#include "base/alloc.h"
#include "base/limits.h"
#include "base/packed.h"
#include "base/url.h"
#include "base/utf8.h"
#include "ipc/url_list.h"
#include "ketch/log/console.h"
#include "ketch/loop/io.h"
#include "ketch/supervisor/parser.h"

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

/* A list often comes from another program or a download, so a parser reads it. */
static bool parse(const struct url_list_request *request, struct strlist *urls, struct error *err)
{
	AUTO(url_list_reply) struct url_list_reply reply = { 0 };
	const char *url;

	if (!parser_call(&extract_parser,
			 &(struct request){ &url_list_request_type, request, &url_list_reply_type },
			 &reply, err))
		return false;
	for (size_t i = 0; i < reply.warnings.count; i++)
		console_warn("%s", reply.warnings.items[i]);
	for (struct span rest = buf_span(&reply.urls); packed_next(&rest, &url);)
		strlist_add(urls, url);
	return urls->count || fail(err, ERROR_VALIDATION, "%s holds no URLs; put one on each line",
				   request->path ?: "stdin");
}

static bool read_file(const char *path, struct strlist *urls, struct error *err)
{
	AUTO(url_list_request)
	struct url_list_request request = { xstrdup_optional(path),
					    .is_named_as_document =
						    has_ending(span_of(path), document_endings) };

	if (!io_read_file(path, URL_LIST_MAX_BYTES, &request.body, err))
		return fail_within(err, "cannot read URLs from %s", path ?: "stdin");
	return parse(&request, urls, err);
}

static bool is_regular_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* For arguments that were meant as files, and would else be blamed for lacking a scheme. */
static bool check_arguments(const struct strlist *args, struct error *err)
{
	struct span first = utf8_trim(span_of(args->items[0]));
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
	struct span only = utf8_trim(span_of(args->count == 1 ? args->items[0] : NULL));

	*is_list = true;
	if (args->count == 0 && !stdin_has_input())
		return fail(err, ERROR_VALIDATION,
			    "no URL was given; try: ketch scrape https://example.com");
	if (args->count == 0 || span_equals(only, "-"))
		return read_file(NULL, urls, err);
	if (span_starts(only, "["))
		return parse(&(struct url_list_request){ .is_argument = true,
							 .body = { (char *)only.data, only.len } },
			     urls, err);
	if (args->count == 1 && access(args->items[0], F_OK) == 0)
		return read_file(args->items[0], urls, err);
	if (!check_arguments(args, err))
		return false;
	for (size_t i = 0; i < args->count; i++)
		strlist_add_span(urls, utf8_trim(span_of(args->items[i])));
	*is_list = args->count > 1;
	return true;
}
