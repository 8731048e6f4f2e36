/* Brave's web search API. */
#include "ketch/providers/hits.h"
#include "ketch/providers/search/markets.h"

static const struct reply_shape shape = {
	.proof = "/query/%|/type",
	.code = "/error/code",
	.note = "/web/%",
	.tables = { { "/web/results/*",
		      { "/url", "/title/<", "/description/<", [HIT_DATE] = "/page_age" } } },
};

static void build(struct exchange *exchange)
{
	AUTO_FREE char *text = take_sites_as_operators(exchange);
	int64_t count, page = take_count_and_page(exchange, 20, 9, &count);

	exchange_get(exchange, "/res/v1/web/search", &shape);
	exchange_header(exchange, "X-Subscription-Token", exchange->key);
	exchange_parameter(exchange, "q", text);
	exchange_parameter_number(exchange, "count", count);
	exchange_parameter_number(exchange, "offset", page);
	exchange_parameter(exchange, "result_filter", "web");
	exchange_parameter(exchange, "text_decorations", "false");
	exchange_parameter(exchange, "freshness",
			   take_freshness(exchange, WORDS("pd", "pw", "pm", "py")));
	exchange_parameter(exchange, "country", take_market_country(exchange));
	exchange_parameter(exchange, "search_lang", take_market_language(exchange, NULL));
	exchange_parameter(exchange, "safesearch", take_safesearch(exchange, safesearch_names));
}

/* `web` may be missing from an empty reply, but if it is there it must hold the list. */
static bool read_reply(struct exchange *exchange, struct error *err)
{
	if (*exchange_fact(exchange, FACT_NOTE) && !*exchange_fact(exchange, FACT_LIST))
		return fail(err, ERROR_UPSTREAM, UNKNOWN_LAYOUT);
	return hits_read(exchange, err);
}

const struct provider brave_provider = {
	.id = "brave",
	.endpoint = "https://api.search.brave.com",
	.rank = 30,
	.key_need = KEY_REQUIRED,
	.build = build,
	/* A bad key comes as 422. */
	.signs = { { 401, "SUBSCRIPTION_TOKEN_INVALID" }, { 401, "OPTION_NOT_IN_PLAN" } },
	.read = read_reply,
};
