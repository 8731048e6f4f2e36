/* SerpBase's Google search. */
#include "ketch/providers/hits.h"

static const struct reply_shape shape = {
	.proof = "/status",
	.code = "/status",
	.tables = { { "/organic/*",
		      { "/link|/url", "/title", "/snippet", [HIT_DATE] = "/published_at" } } },
};

static void build(struct exchange *exchange)
{
	json_object *body = exchange_post(exchange, "/google/search", &shape);
	AUTO_FREE char *text = take_sites_as_operators(exchange);
	const char *language = take_google_language(exchange);
	struct word country = take_country_in_lower_case(exchange);

	exchange_header(exchange, "X-API-Key", exchange->key);
	exchange_header(exchange, "X-SerpBase-Source", "ketch");
	json_put_string(body, "q", text);
	json_put_string(body, "hl", *language ? language : "en");
	json_put_string(body, "gl", *country.text ? country.text : "us");
	json_put_int(body, "page", 1 + take_page(exchange, 10, INT32_MAX));
}

/* Every error comes as HTTP 200. */
static int judge(struct exchange *exchange)
{
	const char *code = exchange_fact(exchange, FACT_CODE);

	return exchange->status == 200 && *code && strcmp(code, "0") != 0 ? 502 : 0;
}

const struct provider serpbase_provider = {
	.id = "serpbase",
	.endpoint = "https://api.serpbase.dev",
	.rank = 60,
	.key_need = KEY_REQUIRED,
	.is_slow = true,
	.build = build,
	.signs = { { 401, "1001" }, { 402, "1020" }, { 429, "1029" } },
	.judge = judge,
};
