#include "ketch/ops/search/docs.h"

#include "base/alloc.h"
#include "base/part.h"
#include "base/utf8.h"
#include "ketch/ops/search/local_docs.h"

#define CUT_MARK "\n[truncated]"

static int64_t estimated_tokens(const char *text)
{
	return ((int64_t)strlen(text) + BYTES_PER_TOKEN - 1) / BYTES_PER_TOKEN;
}

/* A provider's own count may leave out the description, or be wrong. */
static int64_t tokens_of(json_object *result)
{
	return MAX(json_object_get_int64(json_member(result, "tokens")),
		   estimated_tokens(json_text(result, "snippet")));
}

static void cut_to(json_object *result, int64_t tokens)
{
	const char *snippet = json_text(result, "snippet");
	size_t room =
		(size_t)((double)strlen(snippet) * (double)tokens / (double)tokens_of(result));
	const char *mark = room > strlen(CUT_MARK) ? CUT_MARK : "";
	size_t len = room - strlen(mark);

	while ((snippet[len] & 0xC0) == 0x80)
		len--;

	AUTO_FREE char *cut = xasprintf("%.*s%s", (int)len, snippet, mark);

	json_put_string(result, "snippet", cut);
	json_put_int(result, "tokens", tokens);
}

/* Keeps the best results that fit. The best of all is cut if it alone does not. */
static void fit_budget(struct findings *findings, int64_t tokens, int64_t limit)
{
	json_object *results = findings->results;
	size_t kept = 0;

	for (; kept < json_length(results); kept++) {
		json_object *result = json_object_array_get_idx(results, kept);

		if (kept == 0 && tokens_of(result) > tokens) {
			cut_to(result, tokens);
			findings_warn(findings, findings->backends.items[0], "snippet_cut",
				      "the best snippet was cut to fit the budget; raise --tokens");
		}
		if (tokens_of(result) > tokens)
			break;
		json_put_int(result, "tokens", tokens_of(result));
		tokens -= tokens_of(result);
	}
	/* Without a limit, the budget is how the caller said where to stop. */
	if (kept < json_length(results) && limit != INT64_MAX)
		findings_warn(findings, findings->backends.items[0], "budget_spent",
			      "only %zu result(s) fit the budget; raise --tokens for more", kept);
	json_object_array_del_idx(results, kept, json_length(results) - kept);
}

static bool search_locally(struct client *client, const struct docs_request *request, int64_t limit,
			   struct findings *findings, struct error *err)
{
	struct local_query query = {
		.text = request->text,
		.library = request->library,
		.limit = request->library && !request->limit ? INT64_MAX : limit,
		.max_bytes = MIN(request->tokens, INT32_MAX) * BYTES_PER_TOKEN,
		.trim = request->trim,
		.names_hosts = request->names_hosts,
	};

	if (request->resolve)
		return fail(
			err, ERROR_VALIDATION,
			"the backend local has no list for --resolve; give --library a tag, a host or the start of a URL");
	if (!local_docs_search(client, &query, findings, err))
		return false;
	fit_budget(findings, request->tokens, query.limit);
	return true;
}

bool docs_run(struct client *client, const struct docs_request *request, struct findings *findings,
	      struct error *err)
{
	const char *backend = request->backend ?: config_string(client->config, "docs_backend");
	struct query query = { request->text,
			       request->limit ?: config_number(client->config, "limit"),
			       .tokens = request->tokens };
	AUTO(findings) struct findings libraries = { 0 };

	if (!config_permits(client->config, "docs_backend", request->backend, err))
		return false;
	if (strcmp(backend, LOCAL_BACKEND) == 0)
		return search_locally(client, request, query.limit, findings, err);

	const struct provider *provider = provider_require(PROVIDES_DOCS, backend, err);

	if (!provider || request->resolve)
		return provider && findings_ask(client, provider, &query, findings, err);
	if (request->library) {
		query.limit = request->limit ?: INT64_MAX;
	} else if (!findings_ask(client, provider, &query, &libraries, err)) {
		return false;
	} else if (json_length(libraries.results) == 0) {
		return fail(err, ERROR_NOT_FOUND,
			    "%s knows no library for this query; name one in it, or pass --library",
			    provider->id);
	}
	query.library = request->library
				?: json_text(json_object_array_get_idx(libraries.results, 0), "id");
	if (!findings_ask(client, provider, &query, findings, err))
		return false;
	fit_budget(findings, request->tokens, query.limit);
	return true;
}
