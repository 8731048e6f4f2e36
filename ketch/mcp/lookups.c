/* The tools that ask one provider: code, docs, arxiv and github. */
#include "ketch/mcp/catalog.h"
#include "ketch/mcp/listing.h"
#include "ketch/mcp/pages.h"
#include "ketch/ops/search/options.h"

static bool run(struct tool_call *call, bool (*look_up)(struct lookup *, struct error *),
		struct error *err)
{
	AUTO(lookup)
	struct lookup lookup = { &call->given, given_text(&call->given, "query"), &call->client,
				 &call->tagger };

	if (!look_up(&lookup, err))
		return false;
	if (given_text(&call->given, "tokens") &&
	    given_number(&call->given, "tokens") > lookup_tokens(&call->given, call->config))
		tool_warn(call, ERROR_PRECONDITION,
			  "tokens was lowered to fit config mcp_max_chars");
	if (!given_is_on(&call->given, "resolve")) {
		tool_put_findings(call, &lookup.findings);
		return true;
	}
	json_put_string(call->result, "query", lookup.text);
	json_put(call->result, "matches", json_object_get(lookup.findings.results));
	findings_put_warnings(&lookup.findings, call->result);
	return true;
}

static bool run_code(struct tool_call *call, struct error *err)
{
	return run(call, lookup_code, err);
}

const struct tool code_tool = {
	.name = "code",
	.purpose = "search public source code",
	.description = "Search public source code for a literal text or a regular expression.",
	.options = code_option_table,
	.output = MEMBERS(
		{ "results", "array",
		  MEMBERS({ "repo", "string" }, { "path", "string" }, { "line", "integer" },
			  { "snippet", "string" }, { "language", "string" }, { "stars", "integer" },
			  { "url", "string" }, { "source", "string" }) }),
	.run = run_code,
};

static bool run_docs(struct tool_call *call, struct error *err)
{
	return run(call, lookup_docs, err);
}

const struct tool docs_tool = {
	.name = "docs",
	.purpose =
		"search the documentation of libraries, or with backend local the pages read so far",
	.description =
		"Search the documentation of libraries. With backend local, search the pages that were read before, offline.",
	.options = docs_option_table,
	.output = MEMBERS({ "results", "array",
			    MEMBERS({ "library", "string" }, { "title", "string" },
				    { "breadcrumb", "string" }, { "snippet", "string" },
				    { "url", "string" }, { "source", "string" }) },
			  { "matches", "array",
			    MEMBERS({ "id", "string" }, { "title", "string" },
				    { "description", "string" }) }),
	.run = run_docs,
};

static bool run_arxiv(struct tool_call *call, struct error *err)
{
	return run(call, lookup_arxiv, err);
}

const struct tool arxiv_tool = {
	.name = "arxiv",
	.purpose = "search papers on arXiv",
	.description =
		"Search papers on arXiv. Quoted phrases, AND, OR, ANDNOT and prefixes such as cat: work.",
	.options = arxiv_option_table,
	.output = MEMBERS(
		{ "results", "array",
		  MEMBERS({ "title", "string" }, { "url", "string" }, { "pdf_url", "string" },
			  { "authors", "array" }, { "abstract", "string" },
			  { "categories", "array" }, { "published", "string" }) }),
	.run = run_arxiv,
};

static bool run_github(struct tool_call *call, struct error *err)
{
	return run(call, lookup_github, err);
}

const struct tool github_tool = {
	.name = "github",
	.purpose = "search repositories on GitHub",
	.description = "Search repositories on GitHub.",
	.options = github_option_table,
	.output = MEMBERS({ "results", "array",
			    MEMBERS({ "full_name", "string" }, { "url", "string" },
				    { "description", "string" }, { "stars", "integer" },
				    { "forks", "integer" }, { "language", "string" },
				    { "topics", "array" }) }),
	.run = run_github,
};
