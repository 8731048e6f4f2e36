/* Firecrawl's scraper, hosted or self-hosted. */
#include "ketch/providers/endpoints.h"
#include "ketch/providers/extractors/extraction.h"

static const struct reply_shape shape = {
	.warning = "/data/warning|/warning",
	.tables = { { "/data", { "/markdown", "/metadata/title", "/metadata/statusCode" } } },
};

static void build(struct exchange *exchange)
{
	json_object *body = exchange_post(exchange, "/v2/scrape", &shape);

	exchange_bearer(exchange);
	extraction_put_url(exchange, body);
	json_put(body, "formats", json_new_list_of("markdown"));
	json_put_bool(body, "onlyMainContent", true);
}

const struct provider firecrawl_extractor = {
	.id = "firecrawl",
	.kind = PROVIDES_EXTRACTION,
	.endpoint = FIRECRAWL_ENDPOINT,
	.key_need = KEY_OPTIONAL,
	.build = build,
	.read = extraction_read,
};
