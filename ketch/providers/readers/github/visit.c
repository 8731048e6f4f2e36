#include "ketch/providers/readers/github/visit.h"

#define PAGE_SIZE 100
#define PAGES_MAX 30

void visit_get(const struct visit *visit, const char *below, const struct reply_shape *shape)
{
	exchange_get(visit->exchange, "/repos/", shape);
	buf_addf(&visit->exchange->request.target, "%s%s", visit->name, below);
	github_add_headers(visit->exchange, shape ? NULL : "application/vnd.github.raw+json");
}

/* Only this repository is known to be public, and an issue can be moved to any other. */
bool visit_send(const struct visit *visit, struct error *err)
{
	struct exchange *exchange = visit->exchange;

	if (!exchange->send(exchange, err))
		return false;
	exchange->is_private |= exchange->was_redirected;
	return !exchange->is_private || exchange->query->may_be_private ||
	       fail(err, ERROR_UPSTREAM, "this has moved to another repository");
}

bool visit_has_next_page(const struct visit *visit)
{
	return span_find(span_of(fetch_reply_header(&visit->exchange->http, "link")),
			 "rel=\"next\"");
}

/* We count the pages ourselves, so that no URL from a reply gets the token. */
bool visit_list(const struct visit *visit, const char *below, const struct reply_shape *shape,
		void (*add)(struct draft *draft, const struct row *row), struct error *err)
{
	for (int page = 1; page <= PAGES_MAX; page++) {
		visit_get(visit, below, shape);
		exchange_parameter_number(visit->exchange, "per_page", PAGE_SIZE);
		exchange_parameter_number(visit->exchange, "page", page);
		if (!visit_send(visit, err))
			return false;
		FOR_EACH_ROW(row, visit->exchange, 0)
			add(visit->draft, row);
		if (!visit_has_next_page(visit))
			return true;
	}
	exchange_warn(visit->exchange, WARN_PARTIAL_RESULTS, "only the first %d %s are shown",
		      PAGES_MAX * PAGE_SIZE, strrchr(below, '/') + 1);
	return true;
}
