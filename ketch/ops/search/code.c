#include "ketch/ops/search/code.h"

#include "ketch/providers/github.h"

char *code_repo_parse(const char *text, struct error *err)
{
	static const char *const prefixes[] = { "https://", "http://", "www.", "github.com/" };
	static const char *const suffixes[] = { "/", ".git" };
	struct span repo = span_trim(span_of(text));

	FOR_EACH(prefix, prefixes)
		repo = span_after(repo, span_starts_nocase(repo, *prefix) ? strlen(*prefix) : 0);
	FOR_EACH(suffix, suffixes)
		repo.len -= span_ends_nocase(repo, *suffix) ? strlen(*suffix) : 0;

	struct span name = repo, owner = span_cut(&name, '/');

	if (github_is_name(owner) && github_is_name(name))
		return span_dup(repo);
	error_set(err, ERROR_VALIDATION,
		  "invalid repository \"%s\": give owner/name, such as golang/go", text);
	return NULL;
}

bool code_run(struct client *client, const char *backend, const struct query *query,
	      struct findings *findings, struct error *err)
{
	const struct provider *provider = provider_require(
		PROVIDES_CODE, backend ?: config_string(client->config, "code_backend"), err);

	if (provider && provider->lacks_regex && query->regex)
		return fail(
			err, ERROR_VALIDATION,
			"%s cannot search by regular expression; use the backend grepapp or sourcegraph",
			provider->id);
	return provider && config_permits(client->config, "code_backend", backend, err) &&
	       findings_ask(client, provider, query, findings, err);
}
