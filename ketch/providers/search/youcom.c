/* You.com's search: its MCP server, or for more filters its REST API, which needs a key. */
#include "ketch/providers/hits.h"
#include "ketch/providers/search/markets.h"

#define COLUMNS                                                                                    \
	"/url", "/title", "/description|/snippets/0", "/snippets/*|/description", "/page_age"
#define REST_FILTERS (FILTER_LANGUAGE | FILTER_COUNTRY | FILTER_SAFESEARCH | FILTER_OFFSET)

static const struct reply_shape tool = {
	.format = REPLY_RPC,
	.proof = "/result/content/*/text/!/results/%",
	.tables = { { "/result/content/*/text/!/results/web/*", { COLUMNS } } },
};
static const struct reply_shape rest = { .proof = "/results/%",
					 .tables = { { "/results/web/*", { COLUMNS } } } };

static const char *tool_path(const struct exchange *exchange)
{
	return exchange->key ? "/mcp" : "/mcp?profile=free";
}

static json_object *build_rest(struct exchange *exchange)
{
	json_object *body = exchange_post(exchange, "/v1/search", &rest);
	int64_t count, page = take_count_and_page(exchange, 100, 9, &count);
	AUTO_FREE char *language = span_dup_upper(span_of(take_market_language(exchange, "el")));

	exchange->request.origin = "https://ydc-index.io";
	exchange_header(exchange, "X-API-Key", exchange->key);
	json_put_int(body, "count", count);
	if (page)
		json_put_int(body, "offset", page);
	json_put_optional(body, "country", take_market_country(exchange));
	json_put_optional(body, "language", language);
	json_put_optional(body, "safesearch", take_safesearch(exchange, safesearch_names));
	return body;
}

static json_object *build_tool(struct exchange *exchange)
{
	json_object *arguments =
		exchange_call_tool(exchange, tool_path(exchange), "you-search", &tool);

	exchange_bearer(exchange);
	json_put_int(arguments, "count", take_count(exchange, 100));
	json_put_string(arguments, "extraction", "none");
	return arguments;
}

static void build(struct exchange *exchange)
{
	bool needs_rest = exchange->key && filters_in(&exchange->query->filters) & REST_FILTERS;
	json_object *fields = needs_rest ? build_rest(exchange) : build_tool(exchange);
	AUTO_FREE char *text = take_sites_as_operators(exchange);

	json_put_string(fields, "query", text);
	json_put_optional(fields, "freshness", take_freshness(exchange, freshness_names));
}

static enum probe_plan probe(struct exchange *exchange)
{
	if (exchange->key) {
		exchange_get(exchange, "/v1/billing/account_balance", &any_object);
		exchange_header(exchange, "X-API-Key", exchange->key);
	} else {
		exchange_list_tools(exchange, tool_path(exchange));
	}
	return PROBE_BUILT;
}

const struct provider youcom_provider = {
	.id = "youcom",
	.endpoint = "https://api.you.com",
	.rank = 130,
	.key_need = KEY_OPTIONAL,
	.key_variable = "YDC_API_KEY",
	.build = build,
	.probe = probe,
};
