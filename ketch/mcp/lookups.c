/* The tools that ask one provider: code, docs, arxiv and github. */
#include "ketch/mcp/catalog.h"
#include "ketch/mcp/listing.h"
#include "ketch/mcp/pages.h"
#include "ketch/ops/search/catalogs.h"
#include "ketch/ops/search/code.h"
#include "ketch/ops/search/docs.h"

static bool present(struct tool_call *call, enum hit_kind kind, const struct findings *findings)
{
	tagger_note_hits(&call->tagger, kind, findings->results);
	tool_put_findings(call, findings);
	return true;
}

static bool run_code(struct tool_call *call, struct error *err)
{
	const char *typed_repo = argument_text(call, "repo");
	AUTO_FREE char *repo = typed_repo ? code_repo_parse(typed_repo, err) : NULL;
	struct query query = { argument_text(call, "query"), argument_limit(call),
			       .language = argument_text(call, "lang"), .repo = repo,
			       .regex = argument_is_on(call, "regexp") };
	AUTO(findings) struct findings findings = { 0 };

	return (repo || !typed_repo) &&
	       code_run(&call->client, argument_text(call, "backend"), &query, &findings, err) &&
	       present(call, HIT_CODE, &findings);
}

const struct tool code_tool = {
	.name = "code",
	.purpose = "search public source code",
	.description = "Search public source code for a literal text or a regular expression.",
	.arguments = ARGUMENTS(QUERY_ARGUMENT("Code as it would be written, not a question"),
			       LIMIT_ARGUMENT, { "lang", ARGUMENT_STRING, "Such as go" },
			       { "repo", ARGUMENT_STRING, "owner/name" },
			       { "regexp", ARGUMENT_BOOLEAN, "Not with github", .flag = "regex" },
			       { "backend", ARGUMENT_STRING, "grepapp|sourcegraph|github" },
			       TAG_ARGUMENT),
	.output_properties = LIST_OF(
		"results",
		TEXT("repo") "," TEXT("path") "," COUNT("line") "," TEXT("snippet") "," TEXT(
			"language") "," COUNT("stars") "," TEXT("url") "," TEXT("source")),
	.run = run_code,
};

static bool run_docs(struct tool_call *call, struct error *err)
{
	bool is_unlimited = argument_text(call, "library") && !argument_is_on(call, "resolve") &&
			    argument_number(call, "limit") <= 0;
	struct docs_request request = {
		.backend = argument_text(call, "backend"),
		.text = argument_text(call, "query"),
		.library = argument_text(call, "library"),
		.resolve = argument_is_on(call, "resolve"),
		.tokens = argument_count(
			call, "tokens", DOCS_DEFAULT_TOKENS,
			MAX(config_number(call->config, "mcp_max_chars") / BYTES_PER_TOKEN, 1)),
		.limit = is_unlimited ? 0 : argument_limit(call),
		.trim = argument_is_on(call, "trim"),
	};
	AUTO(findings) struct findings findings = { 0 };

	if (request.resolve && call->tagger.tag)
		return fail(err, ERROR_VALIDATION,
			    "resolve lists libraries, which have no URL for tag; use one of them");
	if (!docs_run(&call->client, &request, &findings, err))
		return false;
	if (argument_number(call, "tokens") > request.tokens)
		tool_warn(call, ERROR_PRECONDITION,
			  "tokens was lowered to fit config mcp_max_chars");
	if (!request.resolve)
		return present(call, HIT_DOCS, &findings);
	json_put_string(call->result, "query", request.text);
	json_put(call->result, "matches", json_object_get(findings.results));
	findings_put_warnings(&findings, call->result);
	return true;
}

const struct tool docs_tool = {
	.name = "docs",
	.purpose =
		"search the documentation of libraries, or with backend local the pages read so far",
	.description =
		"Search the documentation of libraries. With backend local, search the pages that were read before, offline.",
	.arguments = ARGUMENTS(
		QUERY_ARGUMENT("Name the library in it, unless library is given"),
		{ "library", ARGUMENT_STRING,
		  "An id such as /vercel/next.js; for local, a host, URL prefix or tag" },
		{ "resolve", ARGUMENT_BOOLEAN,
		  "Only list the libraries that match, with their ids" },
		{ "tokens", ARGUMENT_INTEGER, "For all snippets together (4000)" }, LIMIT_ARGUMENT,
		{ "backend", ARGUMENT_STRING, "context7|local" }, TRIM_ARGUMENT, TAG_ARGUMENT),
	.output_properties = LIST_OF(
		"results",
		TEXT("library") "," TEXT("title") "," TEXT("breadcrumb") "," TEXT("snippet") "," TEXT(
			"url") "," TEXT("source")) "," LIST_OF("matches",
							       TEXT("id") "," TEXT("title") "," TEXT(
								       "description")),
	.run = run_docs,
};

static const char *chosen(const struct tool_call *call, const char *name,
			  const char *const *choices)
{
	int place = argument_choice(call, name);

	return place ? choices[place - 1] : NULL;
}

static bool run_arxiv(struct tool_call *call, struct error *err)
{
	struct query query = {
		argument_text(call, "query"),
		argument_limit(call),
		.field = chosen(call, "field", arxiv_fields),
		.sort = chosen(call, "sort_by", arxiv_sorts),
		.ascending = argument_choice(call, "sort_order") == ORDER_ASCENDING,
		.start = argument_count(call, "start", 0, INT32_MAX),
	};
	AUTO(findings) struct findings findings = { 0 };

	return findings_ask(&call->client, provider_find(PROVIDES_PAPERS, "arxiv"), &query,
			    &findings, err) &&
	       present(call, HIT_PAPER, &findings);
}

const struct tool arxiv_tool = {
	.name = "arxiv",
	.purpose = "search papers on arXiv",
	.description =
		"Search papers on arXiv. Quoted phrases, AND, OR, ANDNOT and prefixes such as cat: work.",
	.arguments = ARGUMENTS(QUERY_ARGUMENT(NULL), LIMIT_ARGUMENT,
			       { "field", ARGUMENT_STRING, .choices = arxiv_fields },
			       { "sort_by", ARGUMENT_STRING, .choices = arxiv_sorts },
			       { "sort_order", ARGUMENT_STRING, .choices = arxiv_orders },
			       { "start", ARGUMENT_INTEGER, "Results to skip" }, TAG_ARGUMENT),
	.output_properties = LIST_OF(
		"results",
		TEXT("title") "," TEXT("url") "," TEXT("pdf_url") "," STRINGS("authors") "," TEXT(
			"abstract") "," STRINGS("categories") "," TEXT("published")),
	.run = run_arxiv,
};

static bool run_github(struct tool_call *call, struct error *err)
{
	struct query query = {
		argument_text(call, "query"),
		argument_limit(call),
		.language = argument_text(call, "language"),
		.sort = argument_choice(call, "sort") > SORT_BEST_MATCH
				? chosen(call, "sort", github_sorts)
				: NULL,
		.ascending = argument_choice(call, "order") == ORDER_ASCENDING,
	};
	AUTO(findings) struct findings findings = { 0 };

	return findings_ask(&call->client, provider_find(PROVIDES_REPOSITORIES, "github"), &query,
			    &findings, err) &&
	       present(call, HIT_REPOSITORY, &findings);
}

const struct tool github_tool = {
	.name = "github",
	.purpose = "search repositories on GitHub",
	.description = "Search repositories on GitHub.",
	.arguments =
		ARGUMENTS(QUERY_ARGUMENT(NULL), LIMIT_ARGUMENT,
			  { "language", ARGUMENT_STRING, "Such as rust" },
			  { "sort", ARGUMENT_STRING, .choices = github_sorts },
			  { "order", ARGUMENT_STRING, .choices = github_orders }, TAG_ARGUMENT),
	.output_properties = LIST_OF(
		"results",
		TEXT("full_name") "," TEXT("url") "," TEXT("description") "," COUNT(
			"stars") "," COUNT("forks") "," TEXT("language") "," STRINGS("topics")),
	.run = run_github,
};
