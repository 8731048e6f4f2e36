/* Keenable's search, which has a public route that needs no key. */
#include "ketch/providers/endpoints.h"
#include "ketch/providers/hits.h"

static const struct reply_shape shape = {
	.tables = { { "/results/*",
		      { "/url", "/title",
			"/snippet|/description", [HIT_DATE] = "/published_at" } } },
};

static void build(struct exchange *exchange)
{
	json_object *body =
		exchange_post(exchange, exchange->key ? "/v1/search" : "/v1/search/public", &shape);

	exchange_header(exchange, "X-API-Key", exchange->key);
	exchange_header(exchange, "X-Keenable-Title", "Ketch");
	json_put_string(body, "query", exchange->query->text);
	json_put_string(body, "mode", "pro");
	json_put_int(body, "max_results", take_count(exchange, 50));
	if (exchange->query->filters.sites.count == 1) {
		AUTO_FREE char *site = take_sites_joined(exchange, FILTER_SITES, "");

		json_put_string(body, "site", site);
	}
	take_sites_as_array(exchange, FILTER_EXCLUDED_SITES, body, "exclude_domains");
	json_put_optional(body, "published_after", take_earliest_date(exchange).text);
}

const struct provider keenable_provider = {
	.id = "keenable",
	.endpoint = KEENABLE_ENDPOINT,
	.rank = 120,
	.key_need = KEY_OPTIONAL,
	.build = build,
};
