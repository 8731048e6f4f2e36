/* Perplexity's Search API. */
#include "ketch/providers/hits.h"

#define DOMAINS_MAX 20

static const struct reply_shape shape = {
	.code = "/error/type",
	.tables = { { "/results/*", { "/url", "/title", "/snippet", "/snippet", "/date" } } },
};

/* One list, which either admits or, with minus signs, excludes. */
static void put_sites(struct exchange *exchange, json_object *body)
{
	const struct filters *filters = &exchange->query->filters;
	AUTO(strlist) struct strlist excluded = { 0 };

	if (filters->sites.count && filters->sites.count <= DOMAINS_MAX) {
		take_sites_as_array(exchange, FILTER_SITES, body, "search_domain_filter");
	} else if (filters->excluded_sites.count && filters->excluded_sites.count <= DOMAINS_MAX) {
		for (size_t i = 0; i < filters->excluded_sites.count; i++)
			strlist_addf(&excluded, "-%s", filters->excluded_sites.items[i]);
		json_put(body, "search_domain_filter", json_new_strings(&excluded));
		exchange->applied |= FILTER_EXCLUDED_SITES;
	}
}

static void build(struct exchange *exchange)
{
	json_object *body = exchange_post(exchange, "/search", &shape);

	exchange_bearer(exchange);
	json_put_string(body, "query", exchange->query->text);
	json_put_int(body, "max_results", take_count(exchange, 20));
	json_put_optional(body, "search_recency_filter", take_freshness(exchange, freshness_names));
	json_put_optional(body, "country", take_country(exchange));
	put_sites(exchange, body);
	if (strlen(exchange->query->filters.language) == 2) /* it knows no longer code */
		json_put(body, "search_language_filter", json_new_list_of(take_language(exchange)));
}

const struct provider perplexity_provider = {
	.id = "perplexity",
	.endpoint = "https://api.perplexity.ai",
	.rank = 80,
	.key_need = KEY_REQUIRED,
	.build = build,
	.signs = { { 402, "insufficient_quota" } }, /* which comes as 401, like a bad key */
};
