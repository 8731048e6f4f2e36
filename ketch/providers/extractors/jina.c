/* Jina's reader. */
#include "ketch/providers/extractors/extraction.h"

static const struct reply_shape shape = {
	.warning = "/data/warning",
	.tables = { { "/data", { "/content", "/title", "/httpStatus" } } },
};

static void build(struct exchange *exchange)
{
	extraction_put_url(exchange, exchange_post(exchange, "/", &shape));
	exchange_bearer(exchange);
}

/* The text of a site's error page comes with only a warning. */
static int judge(struct exchange *exchange)
{
	const char *warning = exchange_fact(exchange, FACT_WARNING);

	if (exchange->status != 200 ||
	    (!strcasestr(warning, "returned error") && !strcasestr(warning, "captcha")))
		return 0;
	exchange->cause = warning;
	return 502;
}

const struct provider jina_extractor = {
	.id = "jina",
	.kind = PROVIDES_EXTRACTION,
	.endpoint = "https://r.jina.ai",
	.key_need = KEY_OPTIONAL,
	.build = build,
	.judge = judge,
	.read = extraction_read,
};
