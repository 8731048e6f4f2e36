#include "ketch/ops/search/docs.h"

#include "base/alloc.h"
#include "base/part.h"
#include "ketch/ops/search/local_docs.h"

#define CUT_MARK "\n[truncated]"

/* A provider's own count may leave out the description, or be wrong. */
static int64_t tokens_of(const struct docs_hit *hit)
{
	return MAX(hit->tokens,
		   ((int64_t)strlen(hit->snippet) + BYTES_PER_TOKEN - 1) / BYTES_PER_TOKEN);
}

static char *snippet_within(const struct docs_hit *hit, int64_t tokens)
{
	size_t room =
		(size_t)((double)strlen(hit->snippet) * (double)tokens / (double)tokens_of(hit));
	const char *mark = room > strlen(CUT_MARK) ? CUT_MARK : "";
	size_t len = room - strlen(mark);

	while ((hit->snippet[len] & 0xC0) == 0x80)
		len--;
	return xasprintf("%.*s%s", (int)len, hit->snippet, mark);
}

/* Keeps the best results that fit. The best of all is cut if it alone does not. */
static void fit_budget(struct findings *findings, int64_t tokens, int64_t limit)
{
	struct results *results = &findings->results;
	size_t kept = 0;

	for (; kept < results->count; kept++) {
		struct docs_hit *hit = &results->items[kept].docs;

		if (kept == 0 && tokens_of(hit) > tokens) {
			hit->snippet = results_own(results, snippet_within(hit, tokens));
			hit->tokens = tokens;
			warnings_add(&findings->warnings, WARN_SNIPPET_CUT,
				     "the best snippet was cut to fit the budget; raise %s",
				     option_name("tokens"));
		}
		hit->tokens = tokens_of(hit);
		if (hit->tokens > tokens)
			break;
		tokens -= hit->tokens;
	}
	/* Without a limit, the budget is how the caller said where to stop. */
	if (kept < results->count && limit != INT64_MAX)
		warnings_add(&findings->warnings, WARN_BUDGET_SPENT,
			     "only %zu result(s) fit the budget; raise %s for more", kept,
			     option_name("tokens"));
	results->count = kept;
}

/* Without a library, the best match for the text is read. */
static bool ask_provider(struct client *client, const struct provider *provider, struct query query,
			 struct findings *findings, struct error *err)
{
	AUTO(findings) struct findings libraries = { 0 };

	if (!query.library && !findings_ask(client, provider, &query, &libraries, err))
		return false;
	if (!query.library && !libraries.results.count)
		return fail(err, ERROR_NOT_FOUND,
			    "%s knows no library for this query; name one in it, or pass %s",
			    provider->id, option_name("library"));
	query.library = query.library ?: libraries.results.items[0].library.id;
	return findings_ask(client, provider, &query, findings, err);
}

bool docs_run(struct client *client, const struct docs_request *request, struct findings *findings,
	      struct error *err)
{
	const char *backend = request->backend ?: config_string(client->config, "docs_backend");
	const char *library = request->resolve ? NULL : request->library;
	int64_t limit = request->limit
				?: library ? INT64_MAX
					   : config_number(client->config, "limit");
	struct query query = { request->text, limit, .library = library,
			       .tokens = request->tokens };
	bool is_local = strcmp(backend, LOCAL_BACKEND) == 0;
	const struct provider *provider = NULL;

	if (!config_permits(client->config, "docs_backend", request->backend, err) ||
	    (!is_local && !(provider = provider_require(PROVIDES_DOCS, backend, err))))
		return false;
	findings->lists_libraries = request->resolve;
	if (provider && request->resolve)
		return findings_ask(client, provider, &query, findings, err);
	if (!(provider ? ask_provider(client, provider, query, findings, err)
		       : local_docs_search(client, request, limit, findings, err)))
		return false;
	fit_budget(findings, request->tokens, limit);
	return true;
}
