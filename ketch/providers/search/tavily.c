/* Tavily's search. */
#include "ketch/providers/search/tavily.h"

#include "ketch/providers/endpoints.h"
#include "ketch/providers/hits.h"

static const struct reply_shape shape = {
	.tables = { { "/results/*",
		      { "/url", "/title", "/content", "/content", "/published_date" } } },
};

void tavily_add_headers(struct exchange *exchange)
{
	exchange_bearer(exchange);
	exchange_header(exchange, "X-Tavily-Access-Mode", exchange->key ? NULL : "keyless");
}

static void build(struct exchange *exchange)
{
	json_object *body = exchange_post(exchange, "/search", &shape);

	tavily_add_headers(exchange);
	json_put_string(body, "query", exchange->query->text);
	json_put_int(body, "max_results", take_count(exchange, 20));
	json_put_string(body, "search_depth", "basic");
	json_put_optional(body, "time_range", take_freshness(exchange, freshness_names));
	take_sites_as_array(exchange, FILTER_SITES, body, "include_domains");
	take_sites_as_array(exchange, FILTER_EXCLUDED_SITES, body, "exclude_domains");
	if (*take_language(exchange)) {
		json_put_string(body, "language", take_language(exchange));
		json_put_bool(body, "filter_by_language", true);
	}
}

static enum probe_plan probe(struct exchange *exchange)
{
	exchange_get(exchange, "/usage", &any_object);
	exchange_bearer(exchange);
	return exchange->key ? PROBE_BUILT : PROBE_BY_SEARCH;
}

const struct provider tavily_provider = {
	.id = "tavily",
	.endpoint = TAVILY_ENDPOINT,
	.rank = 40,
	.key_need = KEY_UNLESS_NAMED,
	.build = build,
	/* The limits of a plan, and of paying as you go. */
	.signs = { { 402, .status = 432 }, { 402, .status = 433 } },
	.probe = probe,
};
