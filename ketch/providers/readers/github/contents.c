/* Files, folders and the README. */
#include "base/alloc.h"
#include "base/uri.h"
#include "ketch/providers/readers/github/reader.h"
#include "ketch/providers/readers/github/visit.h"

#define REF_MAX_SEGMENTS 4
#define FOLDER_MAX_ENTRIES 1000
#define REF_START 3

enum { ITEM, ENTRIES };
enum { TYPE, NAME, URL, ENCODING, CONTENT };

/* A file is an object, and a folder an array. */
static const struct reply_shape contents = {
	.proof = "/#",
	.tables = {
		[ITEM] = { "", { "/type|/#", "/name", "/html_url", "/encoding", "/content" } },
		[ENTRIES] = { "/*", { "/type", "/name", "/html_url" } },
	},
};

/* The 10 of "L10" or "L10C5"; else 0. */
static int64_t line_number(struct span text)
{
	struct span digits = span_after(span_cut(&text, 'C'), 1);
	int64_t number;

	return span_to_int(digits, &number) && number > 0 && number <= INT32_MAX ? number : 0;
}

struct line_range github_line_range(const struct url *url)
{
	AUTO(strlist) struct strlist path = segments_of(url);
	struct span rest = span_of(url->fragment), start = span_cut(&rest, '-');
	int64_t first = line_number(start), last = rest.len ? line_number(rest) : first;

	if (!segment_is(&path, 2, "blob") || !span_starts(start, "L") || !first || !last)
		return (struct line_range){ 0 };
	return (struct line_range){ MIN(first, last), MAX(first, last) };
}

static const char *extension_of(const char *name)
{
	const char *dot = strrchr(name, '.');

	return dot && dot != name ? dot + 1 : "";
}

/* The reply to `below` describes a file. One of over 1 MB must be asked for again, as bytes. */
static struct draft_part *add_file(const struct visit *visit, const char *below,
				   enum draft_kind kind, struct error *err)
{
	struct exchange *exchange = visit->exchange;
	struct draft_part *file = draft_add(visit->draft, kind, exchange_cell(exchange, CONTENT));

	buf_add_string(&file->label, extension_of(exchange_cell(exchange, NAME)));
	buf_add_string(&file->link, exchange_cell(exchange, URL));
	file->is_base64 = strcmp(exchange_cell(exchange, ENCODING), "base64") == 0;
	if (file->is_base64)
		return file;
	visit_get(visit, below, NULL);
	if (!visit_send(visit, err))
		return NULL;
	buf_release(&file->text);
	file->text = TAKE(exchange->http.body);
	return file;
}

bool github_add_readme(const struct visit *visit, struct error *err)
{
	visit_get(visit, "/readme", &contents);
	if (!visit_send(visit, err))
		return visit->exchange->status == 404;

	const char *extension = extension_of(exchange_cell(visit->exchange, NAME));
	bool is_markdown = span_is_among_nocase(span_of(extension), "md markdown");

	draft_add(visit->draft, DRAFT_HEADING, "README");
	return add_file(visit, "/readme", is_markdown ? DRAFT_MARKDOWN : DRAFT_CODE, err);
}

static void add_folder(const struct visit *visit)
{
	FOR_EACH_ROW(entry, visit->exchange, ENTRIES) {
		AUTO_FREE char *name =
			xasprintf("%s%s", row_cell(entry, NAME),
				  strcmp(row_cell(entry, TYPE), "dir") == 0 ? "/" : "");

		draft_add_link(visit->draft, NULL, name, row_cell(entry, URL));
	}
	if (exchange_count_rows(visit->exchange, ENTRIES) >= FOLDER_MAX_ENTRIES)
		exchange_warn(visit->exchange, WARN_PARTIAL_RESULTS,
			      "GitHub lists only the first %d entries of a folder",
			      FOLDER_MAX_ENTRIES);
}

static bool add_contents(const struct visit *visit, const char *below, struct error *err)
{
	const struct exchange *exchange = visit->exchange;
	struct line_range lines = github_line_range(exchange->query->url);

	if (*exchange_fact(exchange, FACT_PROOF)) {
		add_folder(visit);
		return true;
	}
	if (strcmp(exchange_cell(exchange, TYPE), "file") != 0)
		return fail(err, ERROR_UPSTREAM, "this is neither a file nor a folder");

	struct draft_part *file = add_file(visit, below, DRAFT_CODE, err);

	if (!file)
		return false;
	file->first_line = lines.first;
	file->last_line = lines.last;
	return true;
}

static void add_title(const struct visit *visit, const char *ref, size_t ref_end)
{
	AUTO_FREE char *path = segments_join(visit->path, ref_end, visit->path->count);
	struct line_range lines = github_line_range(visit->exchange->query->url);
	AUTO(buf) struct buf title = { 0 };

	buf_addf(&title, "%s%s%s at %s", visit->name, *path ? "/" : "", path, ref);
	if (lines.first)
		buf_addf(&title, lines.first < lines.last ? ", lines %d-%d" : ", line %d",
			 (int)lines.first, (int)lines.last);
	draft_add(visit->draft, DRAFT_TITLE, buf_string(&title));
}

/* A branch's name may hold slashes, so the URL does not say where the file's path starts. */
bool github_read_contents(const struct visit *visit, struct error *err)
{
	size_t last_end = MIN(visit->path->count, REF_START + REF_MAX_SEGMENTS);

	for (size_t ref_end = REF_START + 1; ref_end <= last_end; ref_end++) {
		AUTO_FREE char *ref = segments_join(visit->path, REF_START, ref_end);
		AUTO(buf) struct buf below = { 0 };

		path_add_segment(&below, "contents");
		path_add_segments(&below, visit->path, ref_end);
		buf_add_string(&below, "?ref=");
		uri_add_escaped(&below, span_of(ref));
		visit_get(visit, buf_string(&below), &contents);
		if (visit_send(visit, err)) {
			add_title(visit, ref, ref_end);
			return add_contents(visit, buf_string(&below), err);
		}
		if (visit->exchange->status != 404)
			break;
	}
	return false;
}
