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
	AUTO_FREE char *snippet = span_dup(span_trim(match->snippet));
	struct code_hit hit = { match->repo, match->path, snippet,     match->language,
				source,	     match->line, match->stars };

	if (!*hit.repo)
		exchange->unreadable++;
	else if (exchange->query->repo && !is_repo(hit.repo, exchange->query->repo))
		exchange->unwanted++;
	else
		exchange_add(exchange, &code_hits, (struct result){ match->url, .code = hit });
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
