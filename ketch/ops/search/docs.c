#include "ketch/ops/search/docs.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/part.h"
#include "ketch/ops/search/libraries.h"
#include "ketch/ops/search/local_docs.h"
#include "ketch/ops/search/web_docs.h"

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

static bool suggest_search(const struct config *config, struct error *err)
{
	AUTO(error) struct error ignored = { 0 };

	if (err->kind != ERROR_CANCELLED && err->kind != ERROR_VALIDATION &&
	    config_permits(config, "docs_backend", SEARCH_DOCS_BACKEND, &ignored))
		error_add_cause(err, "or try %s " SEARCH_DOCS_BACKEND ", which needs no key",
				option_name("backend"));
	return false;
}

/* Trouble with the cache is left for the backend local to report, since no other depends on it. */
static const struct library_entry *find_indexed(const struct config *config,
						const struct docs_request *request,
						struct library_list *found)
{
	AUTO(error) struct error ignored = { 0 };

	if (!request->library || request->library[0] == '/' || request->resolve ||
	    (request->backend && strcmp(request->backend, LOCAL_BACKEND) != 0) ||
	    !config_permits(config, "docs_backend", LOCAL_BACKEND, &ignored) ||
	    !libraries_find(&(struct library_get){ (char *)request->library, true }, found,
			    &ignored))
		return NULL;
	return found->keys.len ? found->entries.items : NULL;
}

static bool ask_library(struct client *client, struct docs_request request, int64_t limit,
			const struct library_list *found, struct findings *findings,
			struct error *err)
{
	const struct library_entry *entry = found->entries.items;

	/* With the backend named, a URL stands for all that is cached under it. */
	if (!request.backend || strcmp(request.library, entry->name) == 0)
		request.keys = &found->keys;
	if (!local_docs_search(client, &request, limit, findings, err))
		return false;
	if (!entry->is_complete)
		warnings_add(&findings->warnings, WARN_INDEX_INCOMPLETE,
			     "the library has only %" PRId64 " of its site's pages so far",
			     entry->pages);
	return true;
}

static bool ask_backend(struct client *client, const struct docs_request *request, int64_t limit,
			struct findings *findings, struct error *err)
{
	const char *backend = request->backend ?: config_string(client->config, "docs_backend");
	struct query query = { request->text, limit,
			       .library = request->resolve ? NULL : request->library,
			       .tokens = request->tokens };
	AUTO(library_list) struct library_list indexed = { 0 };

	if (find_indexed(client->config, request, &indexed))
		return ask_library(client, *request, limit, &indexed, findings, err);
	if (strcmp(backend, LOCAL_BACKEND) == 0)
		return local_docs_search(client, request, limit, findings, err);
	if (strcmp(backend, SEARCH_DOCS_BACKEND) == 0)
		return web_docs_search(client, request, limit, findings, err);

	const struct provider *provider = provider_require(PROVIDES_DOCS, backend, err);

	return provider &&
	       ((request->resolve ? findings_ask(client, provider, &query, findings, err)
				  : ask_provider(client, provider, query, findings, err)) ||
		suggest_search(client->config, err));
}

bool docs_run(struct client *client, const struct docs_request *request, struct findings *findings,
	      struct error *err)
{
	bool has_library = request->library && !request->resolve;
	int64_t limit = request->limit
				?: has_library ? INT64_MAX
					       : config_number(client->config, "limit");

	findings->lists_libraries = request->resolve;
	if (!config_permits(client->config, "docs_backend", request->backend, err) ||
	    !ask_backend(client, request, limit, findings, err))
		return false;
	if (!request->resolve)
		fit_budget(findings, request->tokens, limit);
	return true;
}
