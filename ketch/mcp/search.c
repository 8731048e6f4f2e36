/* The tools that search: the web, code, docs, papers and repositories. */
#include "ketch/ops/search/options.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/mcp/catalog.h"
#include "ketch/mcp/pages.h"

/* What a provider sent as a hit's content counts against the limit as a fetched page does. */
static void bound_contents(struct tool_call *call, struct findings *findings)
{
	struct scrape_results *pages = &findings->pages;
	size_t count = findings->results.count;

	pages->items = xreallocarray(pages->items, count, sizeof(*pages->items));
	for (; pages->count < count; pages->count++)
		pages->items[pages->count] = (struct scrape_result){ 0 };
	for (size_t i = 0; i < count; i++) {
		struct scrape_result *page = &pages->items[i];

		if (page->source)
			continue;
		buf_add_string(&page->body, findings->results.items[i].web.content);
		page->excerpt.shown = utf8_count(buf_span(&page->body));
		excerpt_shorten(&page->excerpt, &page->body,
				(size_t)options_shaping(&call->given, call->config).max_chars);
	}
	pages_share_limit(call, pages->items, count);
}

static void warn_of_caps(struct tool_call *call, const struct findings *findings)
{
	const struct given *given = &call->given;
	int64_t most = config_number(call->config, "mcp_max_results");
	AUTO_FREE char *message =
		xasprintf("the limit was lowered to %" PRId64 " by config mcp_max_results", most);

	if (given_number(given, "tokens") > lookup_tokens(given, call->config) &&
	    given_text(given, "tokens"))
		tool_warn(call, ERROR_PRECONDITION,
			  "tokens was lowered to fit config mcp_max_chars");
	if (given_number(given, "limit") > most && (int64_t)findings->results.count >= most &&
	    !findings->lists_libraries)
		tool_warn(call, ERROR_PRECONDITION, message);
}

static bool run(struct tool_call *call, struct error *err)
{
	AUTO(lookup)
	struct lookup lookup = { &call->given, given_text(&call->given, "query"), &call->client,
				 &call->tagger };

	if (!lookup_run(&lookup, call->tool->options, err))
		return false;
	search_warn_of_failed_pages(&lookup.findings);
	if (lookup.kind == PROVIDES_SEARCH)
		bound_contents(call, &lookup.findings);
	warn_of_caps(call, &lookup.findings);
	json_object_put(call->result);
	call->result = findings_json(&lookup.findings, lookup.text);
	return true;
}

const struct tool search_tool = {
	.name = "search",
	.purpose = "search the web",
	.description =
		"Search the web. Gives titles, URLs and descriptions, and on request the text of the pages.",
	.options = search_option_table,
	.output = MEMBERS({ "results", "array", MEMBERS(EXCERPT_MEMBERS), &web_hits },
			  { "backend", "string" }, { "backends", "array" }, { "errors", "object" }),
	.run = run,
};

const struct tool code_tool = {
	.name = "code",
	.purpose = "search public source code",
	.description = "Search public source code for a literal text or a regular expression.",
	.options = code_option_table,
	.output = MEMBERS({ "results", "array", .hits = &code_hits }),
	.run = run,
};

const struct tool docs_tool = {
	.name = "docs",
	.purpose =
		"search the documentation of libraries, or with backend local the pages read so far",
	.description =
		"Search the documentation of libraries. With backend local, search the pages that were read before, offline.",
	.options = docs_option_table,
	.output = MEMBERS({ "results", "array", .hits = &docs_hits },
			  { "matches", "array", .hits = &library_hits }),
	.run = run,
};

const struct tool arxiv_tool = {
	.name = "arxiv",
	.purpose = "search papers on arXiv",
	.description =
		"Search papers on arXiv. Quoted phrases, AND, OR, ANDNOT and prefixes such as cat: work.",
	.options = arxiv_option_table,
	.output = MEMBERS({ "results", "array", .hits = &paper_hits }),
	.run = run,
};

const struct tool github_tool = {
	.name = "github",
	.purpose = "search repositories on GitHub",
	.description = "Search repositories on GitHub.",
	.options = github_option_table,
	.output = MEMBERS({ "results", "array", .hits = &repository_hits }),
	.run = run,
};
