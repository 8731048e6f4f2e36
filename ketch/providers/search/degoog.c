/* A degoog instance. */
#include "ketch/providers/hits.h"

static const struct reply_shape shape = {
	.tables = {
		{ "/results/*", { "/url", "/title", "/snippet|/content" } },
		{ "/engineTimings/*", { "/name", "/errorReason|/status" } },
	},
};

static void build(struct exchange *exchange)
{
	AUTO_FREE char *text = take_sites_as_operators(exchange);
	int64_t page = take_page(exchange, 10, INT32_MAX);

	exchange_get(exchange, "/api/search", &shape);
	exchange_bearer(exchange);
	exchange_parameter(exchange, "q", text);
	exchange_parameter_number(exchange, "page", page ? page + 1 : 0);
	exchange_parameter(exchange, "time", take_freshness(exchange, freshness_names));
	exchange_parameter(exchange, "lang", take_language(exchange));
}

const struct provider degoog_provider = {
	.id = "degoog",
	.self_hosted = true,
	.rank = 20,
	.key_need = KEY_OPTIONAL,
	.is_slow = true,
	.build = build,
	.read = hits_read_unless_outage,
};
