/* A provider that only a test build has, to show that one file and one registry row are enough. */
#include "ketch/providers/hits.h"

static const struct reply_shape shape = {
	.tables = { { "/found/*", { "/href", "/name", "/blurb" } } },
};

static void build(struct exchange *exchange)
{
	exchange_get(exchange, "/find", &shape);
	exchange_bearer(exchange);
	exchange_parameter(exchange, "words", exchange->query->text);
}

const struct provider acme_provider = {
	.id = "acme",
	.endpoint = "https://acme.test",
	.rank = 1,
	.key_need = KEY_REQUIRED,
	.build = build,
};
