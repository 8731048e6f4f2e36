#include "ketch/ops/api/api_sift.h"

#include <inttypes.h>

#include "ketch/providers/filters.h"

static bool is_within_any(const char *host, const struct strlist *sites)
{
	for (size_t i = 0; i < sites->count; i++)
		if (host_is_within(host, sites->items[i]))
			return true;
	return false;
}

static bool passes_site_filters(const struct filters *filters, json_object *result)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	if (!filters->sites.count && !filters->excluded_sites.count)
		return true;
	return url_parse(&url, json_text(result, "url"), &ignored) &&
	       !is_within_any(url.host, &filters->excluded_sites) &&
	       (!filters->sites.count || is_within_any(url.host, &filters->sites));
}

static void warn_of_gaps(const struct provider *provider, struct exchange *exchange, int64_t kept)
{
	int64_t given =
		(int64_t)json_length(exchange->results) + exchange->unreadable + exchange->unwanted;

	filters_warn(exchange, provider->id);
	if (exchange->unreadable)
		exchange_warn(exchange, "partial_results",
			      "left out %" PRId64
			      " result(s) of %s that had no web URL, or could not be read",
			      exchange->unreadable, provider->id);
	if (exchange->page_size && given >= exchange->page_size && kept < exchange->query->limit)
		exchange_warn(exchange, "limit_not_reached",
			      "one request to %s gave only %" PRId64 " of the %" PRId64
			      " results wanted, and it may have more; %s",
			      provider->id, kept, exchange->query->limit,
			      provider->kind == PROVIDES_SEARCH	  ? "go on with --offset"
			      : provider->kind == PROVIDES_PAPERS ? "go on with --start"
								  : "narrow the query");
}

void api_sift(const struct provider *provider, struct exchange *exchange, struct answer *answer)
{
	const struct query *query = exchange->query;
	json_object *kept = json_new_array();

	for (size_t i = (size_t)exchange->skip;
	     i < json_length(exchange->results) &&
	     (query->keeps_spares || (int64_t)json_length(kept) < query->limit);
	     i++) {
		json_object *result = json_object_array_get_idx(exchange->results, i);

		if (passes_site_filters(&query->filters, result))
			json_append(kept, json_object_get(result));
		else
			answer->off_site++;
	}
	answer->results = kept;
	warn_of_gaps(provider, exchange, (int64_t)json_length(kept));
}
