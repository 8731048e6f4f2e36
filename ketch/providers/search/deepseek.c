/* DeepSeek's search endpoint. */
#include "ketch/providers/endpoints.h"
#include "ketch/providers/hits.h"

#include "base/alloc.h"
#include "base/utf8.h"

#define QUERY_MAX_CHARS 128

static const struct reply_shape shape = {
	.tables = { { "/results/*",
		      { "/url", "/title", "/snippet|/summary", "/content|/summary", "/date" } } },
};

/* Filters are operators, and are given up if the query has no room for them. */
static char *with_operators(struct exchange *exchange)
{
	unsigned applied = exchange->applied;
	AUTO_FREE char *with_sites = take_sites_as_operators(exchange);
	const char *language = take_language(exchange);
	struct word date = take_earliest_date(exchange);
	AUTO_FREE char *text = xasprintf("%s%s%s%s%s", with_sites, *language ? " lang:" : "",
					 language, *date.text ? " after:" : "", date.text);

	if (utf8_first(span_of(text), QUERY_MAX_CHARS).len == strlen(text))
		return TAKE(text);
	exchange->applied = applied;
	return xstrdup(exchange->query->text);
}

static void build(struct exchange *exchange)
{
	json_object *body = exchange_post(exchange, "/v1/tools/search", &shape);
	AUTO_FREE char *text = with_operators(exchange);

	exchange_bearer(exchange);
	json_put_string(body, "query", text);
	json_put_int(body, "count", take_count(exchange, 50));
}

static enum probe_plan probe(struct exchange *exchange)
{
	exchange_get(exchange, "/user/balance", &any_object);
	exchange_bearer(exchange);
	return PROBE_BUILT;
}

const struct provider deepseek_provider = {
	.id = "deepseek",
	.endpoint = DEEPSEEK_ENDPOINT,
	.rank = 90,
	.key_need = KEY_REQUIRED,
	.build = build,
	.probe = probe,
};
