/* grep.app's hosted MCP server. */
#include "base/alloc.h"
#include "base/pattern.h"
#include "ketch/options/option.h"
#include "ketch/providers/code/linguist.h"
#include "ketch/providers/matches.h"

#define FILES_PER_REPLY 10

enum { REPO, PATH, URL, FIRST_LINE, LINES };

/* Anchored at the start, since the code itself may hold lines such as "Path:". */
#define FILE_RECORD                                                                                \
	"\\ARepository: ([^\\n]*)\\n(?:Path: ([^\\n]*)\\n)?URL: ([^\\n]*)"                         \
	"(?:(?:\\n[^\\n]*+)*?\\n--- Snippet \\d+ \\(Line (\\d+)\\) ---\\n((?:(?!\\n--- Snippet \\d+ \\(Line )\\n?[^\\n]*+)*+))?"

static const struct reply_shape shape = {
	.format = REPLY_RPC,
	.note = "/result/content/#",
	.tables = {
		{ "/result/content/*/text", { "1", "2", "3", "4", "5" }, FILE_RECORD },
		{ "/result/content/*/text", { "0" }, "\\ANo results found" },
	},
	.empty_table = 1,
};

static void build(struct exchange *exchange)
{
	const struct query *query = exchange->query;
	json_object *arguments = exchange_call_tool(exchange, "/", "searchGitHub", &shape);
	AUTO_FREE char *language = query->language ? linguist_name(query->language) : NULL;

	exchange->page_size = FILES_PER_REPLY;
	json_put_string(arguments, "query", query->text);
	json_put_optional(arguments, "repo", query->repo);
	if (language)
		json_put(arguments, "language", json_new_list_of(language));
	if (query->regex)
		json_put_bool(arguments, "useRegexp", true);
}

static bool holds(struct span line, const char *text)
{
	AUTO_FREE char *copy = span_dup(line);

	return strcasestr(copy, text) != NULL;
}

/*
 * A snippet starts with context, so the line that matched must be looked for. The server's dialect
 * of patterns may differ from ours; then the first line must do.
 */
static void find_line(const struct exchange *exchange, struct match *match, struct span lines)
{
	const struct query *query = exchange->query;
	AUTO_FREE char *pattern = xasprintf("(?i)%s", query->text);
	int64_t first = match->line,
		wanted = query->regex ? exchange->find_line(pattern, lines) : -1;
	struct span line;
	bool found = false;

	for (int64_t i = 0; !found && span_next_line(&lines, &line); i++) {
		found = wanted >= 0 ? i == wanted : holds(line, query->text);
		if (found || (!match->snippet.len && span_trim(line).len)) {
			match->snippet = line;
			match->line = first + i;
		}
	}
}

static bool looks_like_qualifier(const char *query)
{
	AUTO(pattern) struct pattern qualifier = { 0 };
	AUTO(error) struct error ignored = { 0 };

	return pattern_compile(
		       &qualifier,
		       "(?i)(?<!\\S)(repo|org|user|lang|language|path|file|filename|extension):[^\\s/\"'$]",
		       &ignored) &&
	       pattern_find(&qualifier, span_of(query), 0) == PATTERN_FOUND;
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	const struct query *query = exchange->query;
	int64_t rows = exchange_count_rows(exchange, 0),
		texts = cell_number(exchange_fact(exchange, FACT_NOTE));

	FOR_EACH_ROW(row, exchange, 0) {
		struct match match = {
			.repo = row_cell(row, REPO),
			.path = row_cell(row, PATH),
			.url = row_cell(row, URL),
			.snippet = SPAN(""),
			.line = MIN(cell_number(row_cell(row, FIRST_LINE)), INT32_MAX),
		};

		find_line(exchange, &match, span_of(row_cell(row, LINES)));
		matches_add(exchange, "grepapp", &match);
	}
	/* Each text is one file, so one that gave no row is a file that was lost. */
	if (rows && texts > rows)
		exchange->unreadable += MIN(texts - rows, ROWS_MAX);
	if (looks_like_qualifier(query->text))
		exchange_warn(
			exchange, WARN_LITERAL_QUALIFIER,
			"grepapp searches for a qualifier such as repo: or lang: as literal text; use %s and %s",
			option_name("repo"), option_name("lang"));
	if (query->repo && exchange->results.count == 0)
		exchange_warn(
			exchange, WARN_REPO_MAY_BE_UNINDEXED,
			"grepapp found nothing in %s, which it may not have indexed; try the backend sourcegraph or github",
			query->repo);
	return true;
}

static enum probe_plan probe(struct exchange *exchange)
{
	exchange_list_tools(exchange, "/");
	return PROBE_BUILT;
}

const struct provider grepapp_provider = {
	.id = "grepapp",
	.kind = PROVIDES_CODE,
	.endpoint = "https://mcp.grep.app",
	.build = build,
	.read = read_reply,
	.probe = probe,
};
