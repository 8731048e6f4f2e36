/* Firecrawl's search, hosted or self-hosted. */
#include "ketch/providers/endpoints.h"
#include "ketch/providers/hits.h"

static const struct reply_shape shape = {
	.proof = "/data/%",
	.code = "/success",
	.warning = "/warning",
	.tables = { { "/data/web/*", { "/url", "/title", "/description", "/markdown" } } },
};

static void build(struct exchange *exchange)
{
	json_object *body = exchange_post(exchange, "/v2/search", &shape);
	/* Operators work on older servers too, which refuse fields that they do not know. */
	AUTO_FREE char *text = take_sites_as_operators(exchange);

	exchange_bearer(exchange);
	json_put_string(body, "query", text);
	json_put_int(body, "limit", take_count(exchange, 100));
	json_put_optional(body, "tbs",
			  take_freshness(exchange, WORDS("qdr:d", "qdr:w", "qdr:m", "qdr:y")));
	json_put_optional(body, "lang", take_language(exchange));
	json_put_optional(body, "country", take_country(exchange));
	take_safesearch_as_switch(exchange, body, "safe");
}

static int judge(struct exchange *exchange)
{
	/* The keyless probe's empty request is refused, which shows that the server is there. */
	if (exchange->request.shape == &any_object && exchange->request.body &&
	    exchange->status == 400)
		return 200;
	return exchange->request.shape == &shape && exchange->status == 200 &&
			       *exchange_fact(exchange, FACT_PROOF) &&
			       !*exchange_fact(exchange, FACT_CODE)
		       ? 502
		       : 0;
}

static enum probe_plan probe(struct exchange *exchange)
{
	if (exchange->key)
		exchange_get(exchange, "/v2/team/credit-usage", &any_object);
	else
		exchange_post(exchange, "/v2/search", &any_object);
	exchange_bearer(exchange);
	return PROBE_BUILT;
}

const struct provider firecrawl_provider = {
	.id = "firecrawl",
	.endpoint = FIRECRAWL_ENDPOINT,
	.rank = 140,
	.key_need = KEY_OPTIONAL,
	.url_in_template = true,
	.build = build,
	.judge = judge,
	.probe = probe,
};
