#include "ketch/providers/matches.h"

#include "base/alloc.h"

/* Sourcegraph's names begin with the code host. */
static bool is_repo(const char *name, const char *wanted)
{
	AUTO_FREE char *ending = xasprintf("/%s", wanted);

	return strcasecmp(name, wanted) == 0 || span_ends_nocase(span_of(name), ending);
}

void matches_add(struct exchange *exchange, const char *source, const struct match *match)
{
	AUTO_FREE char *url = cell_url(match->url);

	if (!url || !*match->repo) {
		exchange->unreadable++;
		return;
	}
	if (exchange->query->repo && !is_repo(match->repo, exchange->query->repo)) {
		exchange->unwanted++;
		return;
	}

	json_object *result = exchange_add_result(exchange);

	result_put_line(result, "repo", match->repo);
	result_put_line(result, "path", match->path);
	result_put_positive(result, "line", match->line);
	json_put(result, "snippet", json_new_text(span_trim(match->snippet)));
	json_put_optional(result, "language", match->language);
	result_put_positive(result, "stars", match->stars);
	json_put_string(result, "url", url);
	json_put_string(result, "source", source);
}

bool query_has_qualifier(const char *query, const char *qualifier)
{
	for (const char *at = query; (at = strcasestr(at, qualifier)); at++)
		if (at == query || ascii_is_space(at[-1]))
			return true;
	return false;
}

bool fail_for_unknown_repo(const struct exchange *exchange, const char *others, struct error *err)
{
	return fail(
		err, ERROR_NOT_FOUND,
		"it has no repository %s that it may search; check the name, or try the backend %s",
		exchange->query->repo, others);
}
