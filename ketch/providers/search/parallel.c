/* Parallel's search: its MCP server, or for filters its REST API, which needs a key. */
#include "ketch/providers/endpoints.h"
#include "ketch/providers/hits.h"

#define COLUMNS "/url", "/title", "/excerpts/0", "/excerpts/*", "/publish_date"
#define REST_FILTERS (FILTER_SITES | FILTER_EXCLUDED_SITES | FILTER_FRESHNESS | FILTER_COUNTRY)
#define USUAL_COUNT 10
#define EXCERPT_CHARS 300

static const struct reply_shape tool = {
	REPLY_RPC, .warning = "/result/content/*/text/!/warnings/*/message",
	.description_max_chars = EXCERPT_CHARS,
	.tables = { { "/result/content/*/text/!/results/*", { COLUMNS } } }
};
static const struct reply_shape rest = { .warning = "/warnings/*/message",
					 .description_max_chars = EXCERPT_CHARS,
					 .tables = { { "/results/*", { COLUMNS } } } };

static void put_query(json_object *object, const char *text)
{
	json_put_string(object, "objective", text);
	json_put(object, "search_queries", json_new_list_of(text));
}

static void build_rest(struct exchange *exchange)
{
	json_object *body = exchange_post(exchange, "/v1/search", &rest);
	json_object *settings = json_put_object(body, "advanced_settings");
	json_object *sources = json_put_object(settings, "source_policy");

	exchange->request.origin = "https://api.parallel.ai";
	exchange_header(exchange, "x-api-key", exchange->key);
	put_query(body, exchange->query->text);
	json_put_int(settings, "max_results", take_count(exchange, 20));
	json_put_optional(settings, "location", take_country_in_lower_case(exchange).text);
	take_sites_as_array(exchange, FILTER_SITES, sources, "include_domains");
	take_sites_as_array(exchange, FILTER_EXCLUDED_SITES, sources, "exclude_domains");
	json_put_optional(sources, "after_date", take_earliest_date(exchange).text);
}

static void build(struct exchange *exchange)
{
	if (exchange->key && filters_in(&exchange->query->filters) & REST_FILTERS) {
		build_rest(exchange);
		return;
	}
	take_page(exchange, USUAL_COUNT, 0);
	put_query(exchange_call_tool(exchange, "/mcp", "web_search", &tool), exchange->query->text);
	exchange_bearer(exchange);
}

static enum probe_plan probe(struct exchange *exchange)
{
	exchange_list_tools(exchange, "/mcp");
	exchange_bearer(exchange);
	return PROBE_BUILT;
}

const struct provider parallel_provider = {
	.id = "parallel",
	.endpoint = PARALLEL_ENDPOINT,
	.rank = 100,
	.key_need = KEY_OPTIONAL,
	.build = build,
	.probe = probe,
};
