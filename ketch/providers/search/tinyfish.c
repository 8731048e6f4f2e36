/* TinyFish's search. */
#include "base/uri.h"
#include "ketch/providers/hits.h"
#include "ketch/secrets/secrets.h"

static const struct reply_shape shape = {
	.tables = { { "/results/*", { "/url", "/title", "/snippet", [HIT_DATE] = "/date" } } },
};

static void build(struct exchange *exchange)
{
	AUTO_FREE char *sites = take_sites_joined(exchange, FILTER_SITES, ",");
	AUTO_FREE char *excluded = take_sites_joined(exchange, FILTER_EXCLUDED_SITES, ",");

	exchange_get(exchange, "/", &shape);
	exchange_header(exchange, "X-API-Key", exchange->key);
	exchange_parameter(exchange, "query", exchange->query->text);
	exchange_parameter_number(exchange, "page", take_page(exchange, 10, 10));
	exchange_parameter(exchange, "include_domains", sites);
	exchange_parameter(exchange, "exclude_domains", excluded);
	exchange_parameter(exchange, "recency_minutes",
			   take_freshness(exchange, WORDS("1440", "10080", "43200", "525600")));
	exchange_parameter(exchange, "language", take_language(exchange));
	exchange_parameter(exchange, "location", take_country(exchange));
}

/* Where a link that leads through Google ends, or NULL. */
static char *target_of(const char *link)
{
	struct buf target = { 0 };
	struct span value;

	if (!span_starts(span_of(link), "/url?") || !url_find_parameter(link, "q", &value))
		return NULL;
	uri_add_unescaped(&target, value);
	secrets_redact(&target); /* the escapes may have hidden an echo */
	return buf_detach(&target);
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	FOR_EACH_ROW(row, exchange, 0) {
		struct result hit = hit_of(row);
		AUTO_FREE char *target = target_of(hit.url);

		hit.url = target ?: hit.url;
		hits_add(exchange, hit);
	}
	return true;
}

const struct provider tinyfish_provider = {
	.id = "tinyfish",
	.endpoint = "https://api.search.tinyfish.ai",
	.rank = 50,
	.key_need = KEY_REQUIRED,
	.build = build,
	.read = read_reply,
};
