/* Serply's Google search. */
#include "ketch/providers/hits.h"

#include "base/alloc.h"

#define PAGE_SIZE 10

static const struct reply_shape shape = {
	.tables = { { "/results/*",
		      { "/link", "/title",
			"/description", [HIT_DATE] = "/metadata/published_time" } } },
};

static void build(struct exchange *exchange)
{
	AUTO_FREE char *text = take_sites_as_operators(exchange);
	const char *language = take_google_language(exchange);
	AUTO_FREE char *only = *language ? xasprintf("lang_%s", language) : NULL;
	int64_t start = take_page(exchange, 1, INT64_MAX);

	exchange->page_size = MIN(exchange->query->limit, PAGE_SIZE);
	exchange_get(exchange, "/v1/search", &shape);
	exchange_header(exchange, "X-Api-Key", exchange->key);
	exchange_parameter(exchange, "q", text);
	exchange_parameter_number(exchange, "num", exchange->page_size);
	exchange_parameter_number(exchange, "start", start);
	exchange_parameter(exchange, "tbs",
			   take_freshness(exchange, WORDS("qdr:d", "qdr:w", "qdr:m", "qdr:y")));
	exchange_parameter(exchange, "gl", take_country_in_lower_case(exchange).text);
	exchange_parameter(exchange, "hl", language);
	exchange_parameter(exchange, "lr", only);
}

const struct provider serply_provider = {
	.id = "serply",
	.endpoint = "https://api.serply.io",
	.rank = 70,
	.key_need = KEY_REQUIRED,
	.is_slow = true,
	.build = build,
};
