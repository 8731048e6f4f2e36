/* Keenable's fetch, which has a public route that needs no key. */
#include "ketch/providers/endpoints.h"
#include "ketch/providers/extractors/extraction.h"

static const struct reply_shape shape = {
	.code = "/code|/error/code",
	.tables = { { "", { "/content", "/title", [EXTRACTED_CUT] = "/truncated" } } },
};

static void build(struct exchange *exchange)
{
	exchange_get(exchange, exchange->key ? "/v1/fetch" : "/v1/fetch/public", &shape);
	exchange_header(exchange, "X-API-Key", exchange->key);
	exchange_header(exchange, "X-Keenable-Title", "Ketch");
	exchange_parameter(exchange, "url", exchange->query->url->text);
}

const struct provider keenable_extractor = {
	.id = "keenable",
	.kind = PROVIDES_EXTRACTION,
	.endpoint = KEENABLE_ENDPOINT,
	.key_need = KEY_OPTIONAL,
	.build = build,
	/* These refuse the page, and not the key. */
	.signs = { { 422, "target_blocked" }, { 422, "private_url_not_allowed" } },
	.read = extraction_read,
};
