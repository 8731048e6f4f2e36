/* Sourcegraph's streaming search. */
#include <inttypes.h>

#include "base/uri.h"
#include "ketch/providers/matches.h"

enum { REPO, PATH, LINE_NUMBER, LINE, LANGUAGE, STARS, TYPE };
enum { MATCHES, ALERTS, SKIPS };

/* It counts matched ranges, of which one file can have many. */
#define RANGES_PER_FILE 20
#define RANGES_MAX 1500

static const struct reply_shape shape = {
	.format = REPLY_EVENTS,
	.proof = "/done/#",
	.error = "/error/*/message",
	.tables = {
		[MATCHES] = { "/matches/*/*",
			      { "/repository", "/path", "/lineMatches/0/lineNumber",
				"/lineMatches/0/line", "/language", "/repoStars", "/type" } },
		[ALERTS] = { "/alert/*", { "/title", "/description" } },
		[SKIPS] = { "/progress/*/skipped/*", { "/reason" } },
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
		/* It counts from 0. */
		.line = MIN(cell_number(row_cell(row, LINE_NUMBER)), INT32_MAX) + 1,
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

/* Matches of paths, symbols and commits have no line. */
static bool add_matches(struct exchange *exchange, struct error *err)
{
	bool lacks_lines = false;

	FOR_EACH_ROW(row, exchange, MATCHES)
		if (*row_cell(row, LINE_NUMBER))
			add_match(exchange, row);
		else
			lacks_lines |= strcmp(row_cell(row, TYPE), "content") == 0;
	return exchange->results.count > 0 || !lacks_lines ||
	       fail(err, ERROR_UPSTREAM, UNKNOWN_LAYOUT);
}

/* Beside matches, trouble is only a warning. Without any, it must not pass for "no results". */
static bool report(struct exchange *exchange, const char *what, const char *detail,
		   struct error *err)
{
	if (exchange->results.count == 0)
		return fail(err, ERROR_UPSTREAM, "%.200s: %.500s", what, detail);
	exchange_warn(exchange, WARN_PARTIAL_RESULTS, "sourcegraph: %.200s: %.500s", what, detail);
	return true;
}

/* Of all the repositories some are always being cloned, so that counts only for a named one. */
static const char *reason_for_gap(const struct exchange *exchange)
{
	FOR_EACH_ROW(skip, exchange, SKIPS) {
		const char *reason = row_cell(skip, 0);

		if (strcmp(reason, "shard-timeout") == 0 ||
		    (exchange->query->repo && (strcmp(reason, "repository-cloning") == 0 ||
					       strcmp(reason, "repository-missing") == 0)))
			return reason;
	}
	return NULL;
}

/* It stops at a number of matches, and a few files may have used them all up. */
static void note_match_limit(struct exchange *exchange)
{
	FOR_EACH_ROW(skip, exchange, SKIPS)
		if (strcmp(row_cell(skip, 0), "display") == 0 ||
		    span_ends(span_of(row_cell(skip, 0)), "-match-limit"))
			exchange->page_size = (int64_t)exchange->results.count;
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	const char *error = exchange_fact(exchange, FACT_ERROR), *gap = reason_for_gap(exchange);

	if (!*exchange_fact(exchange, FACT_PROOF))
		return fail(err, ERROR_UPSTREAM,
			    "its reply is a stream that was cut off before its end");
	if (!add_matches(exchange, err) ||
	    (*error && !report(exchange, "it reported an error", error, err)))
		return false;
	FOR_EACH_ROW(alert, exchange, ALERTS) {
		if (exchange->results.count == 0 && exchange->query->repo &&
		    strcasestr(row_cell(alert, 0), "No repositories found"))
			return fail_for_unknown_repo(exchange, "grepapp or github", err);
		if (!report(exchange, row_cell(alert, 0), row_cell(alert, 1), err))
			return false;
	}
	note_match_limit(exchange);
	return !gap || report(exchange, "it left part of the search undone", gap, err);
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
