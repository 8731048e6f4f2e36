/* Tavily's extractor. */
#include "ketch/providers/search/tavily.h"

#include "ketch/providers/endpoints.h"
#include "ketch/providers/extractors/extraction.h"

static const struct reply_shape shape = {
	.note = "/failed_results/0/error",
	.tables = { { "/results/*", { "/raw_content", "/title" } } },
};

static void build(struct exchange *exchange)
{
	json_object *body = exchange_post(exchange, "/extract", &shape);

	tavily_add_headers(exchange);
	extraction_put_urls(exchange, body);
	json_put_string(body, "format", "markdown");
}

const struct provider tavily_extractor = {
	.id = "tavily",
	.kind = PROVIDES_EXTRACTION,
	.endpoint = TAVILY_ENDPOINT,
	.key_need = KEY_OPTIONAL,
	.build = build,
	/* The limits of a plan, and of paying as you go. */
	.signs = { { 402, .status = 432 }, { 402, .status = 433 } },
	.judge = extraction_judge,
	.read = extraction_read,
};
