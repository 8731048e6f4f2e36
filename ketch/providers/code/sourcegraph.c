/* Sourcegraph's streaming search. */
#include <inttypes.h>

#include "base/alloc.h"
#include "base/uri.h"
#include "ketch/providers/code/matches.h"

enum { REPO, PATH, LINE_NUMBER, LINE, LANGUAGE, STARS };
enum { MATCHES, ALERTS };

/* It counts matched ranges, of which one file can have many. */
#define RANGES_PER_FILE 20
#define RANGES_MAX 1500

static const struct reply_shape shape = {
	.format = REPLY_EVENTS,
	.proof = "/done/#",
	.error = "/error/*/message",
	.tables = {
		[MATCHES] = { "/matches/*/*", { "/repository", "/path", "/lineMatches/0/lineNumber", "/lineMatches/0/line", "/language", "/repoStars" } },
		[ALERTS] = { "/alert/*", { "/title", "/description" } },
	},
};

static char *full_query(const struct query *query)
{
	static const char *const excluded_by_default[] = { "archived:", "fork:" };
	struct buf text = { 0 };

	buf_add_string(&text, query->text);
	if (query->language)
		buf_addf(&text, strchr(query->language, ' ') ? " lang:\"%s\"" : " lang:%s",
			 query->language);
	if (query->repo) {
		buf_add_string(&text, " repo:(^|/)");
		for (const char *c = query->repo; *c; c++)
			buf_addf(&text, "%s%c", *c == '.' ? "\\" : "", *c);
		buf_add_char(&text, '$');
	}
	FOR_EACH(qualifier, excluded_by_default)
		if (!query_has_qualifier(query->text, *qualifier))
			buf_addf(&text, " %s%s", *qualifier, query->repo ? "yes" : "no");
	if (query->regex)
		buf_add_string(&text, " patterntype:regexp");
	return buf_detach(&text);
}

static void build(struct exchange *exchange)
{
	AUTO_FREE char *text = full_query(exchange->query);

	exchange_get(exchange, "/.api/search/stream", &shape);
	exchange_parameter(exchange, "q", text);
	exchange_parameter_number(exchange, "display",
				  MIN(exchange->query->limit, RANGES_MAX / RANGES_PER_FILE) *
					  RANGES_PER_FILE);
}

static void add_path(struct buf *url, struct span path)
{
	while (path.len) {
		buf_add_char(url, '/');
		uri_add_escaped(url, span_cut(&path, '/'));
	}
}

static void add_match(struct exchange *exchange, const struct row *row)
{
	AUTO(buf) struct buf url = { 0 };
	struct match match = {
		.repo = row_cell(row, REPO),
		.path = row_cell(row, PATH),
		.language = row_cell(row, LANGUAGE),
		.snippet = span_of(row_cell(row, LINE)),
		.line = MIN(cell_number(row_cell(row, LINE_NUMBER)), INT32_MAX) +
			1, /* it counts from 0 */
		.stars = cell_number(row_cell(row, STARS)),
	};

	buf_add_string(&url, exchange->endpoint);
	add_path(&url, span_of(match.repo));
	buf_add_string(&url, "/-/blob");
	add_path(&url, span_of(match.path));
	buf_addf(&url, "#L%" PRId64, match.line);
	match.url = buf_string(&url);
	matches_add(exchange, "sourcegraph", &match);
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	if (!*exchange_fact(exchange, FACT_PROOF))
		return fail(err, ERROR_UPSTREAM,
			    "its reply is a stream that was cut off before its end");
	/* Matches of paths, symbols and commits have no line. */
	FOR_EACH_ROW(row, exchange, MATCHES)
		if (*row_cell(row, LINE_NUMBER))
			add_match(exchange, row);

	bool found = json_length(exchange->results) > 0;
	const char *error = exchange_fact(exchange, FACT_ERROR);

	if (*error && !found)
		return fail(err, ERROR_UPSTREAM, "%.500s", error);
	if (*error)
		exchange_warn(exchange, "partial_results", "sourcegraph: %.500s", error);
	FOR_EACH_ROW(alert, exchange, ALERTS) {
		const char *title = row_cell(alert, 0), *description = row_cell(alert, 1);

		if (!found && exchange->query->repo && strcasestr(title, "No repositories found"))
			return fail_for_unknown_repo(exchange, "grepapp or github", err);
		if (!found)
			return fail(err, ERROR_UPSTREAM, "%.200s: %.500s", title, description);
		exchange_warn(exchange, "partial_results", "sourcegraph: %.200s: %.500s", title,
			      description);
	}
	return true;
}

/* Its home page, where anything but a server error or a locked door will do. */
static enum probe_plan probe(struct exchange *exchange)
{
	exchange_get(exchange, "/", NULL);
	return PROBE_BUILT;
}

static int judge(struct exchange *exchange)
{
	return !exchange->request.shape && exchange->status < 500 && exchange->status != 401 &&
			       exchange->status != 403
		       ? 200
		       : 0;
}

const struct provider sourcegraph_provider = {
	.id = "sourcegraph",
	.kind = PROVIDES_CODE,
	.endpoint = "https://sourcegraph.com",
	.url_in_template = true,
	.build = build,
	.judge = judge,
	.read = read_reply,
	.probe = probe,
};
