/* DeepSeek's fetch endpoint. */
#include "ketch/providers/endpoints.h"
#include "ketch/providers/extractors/extraction.h"

static const struct reply_shape shape = { .tables = { { "", { "/content", "/title" } } } };

static void build(struct exchange *exchange)
{
	extraction_put_url(exchange, exchange_post(exchange, "/v1/tools/fetch", &shape));
	exchange_bearer(exchange);
}

const struct provider deepseek_extractor = {
	.id = "deepseek",
	.kind = PROVIDES_EXTRACTION,
	.endpoint = DEEPSEEK_ENDPOINT,
	.key_need = KEY_REQUIRED,
	.build = build,
	.signs = { { 422, .status = 403 } }, /* which refuses the page, and not the key */
	.read = extraction_read,
};
