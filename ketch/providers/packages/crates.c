/* Where a crate has its docs. docs.rs builds those of every version. */
#include "base/clock.h"
#include "ketch/providers/packages/docs_site.h"
#include "ketch/providers/readers/segments.h"

enum { NAME, DOCS };

static const struct reply_shape newest = {
	.tables = { { "", { "/crate/name", "/crate/documentation" } } },
};

static const struct reply_shape release = {
	.tables = { { "", { "/version/crate" } } },
};

static void build(struct exchange *exchange)
{
	const struct query *query = exchange->query;

	exchange_get(exchange, "/api/v1/crates", query->version ? &release : &newest);
	path_add_segment(&exchange->request.target, query->text);
	if (query->version)
		path_add_segment(&exchange->request.target, query->version);
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	const char *own = exchange->query->version ? "" : exchange_cell(exchange, DOCS);
	AUTO(buf) struct buf built = { 0 };

	buf_add_string(&built, "https://docs.rs");
	path_add_segment(&built, exchange_cell(exchange, NAME));
	path_add_segment(&built, exchange->query->version ?: "latest");
	buf_add_char(&built, '/');

	const char *urls[] = { strstr(own, "://docs.rs/") ? "" : own, built.data };

	docs_site_choose(exchange, urls, LENGTH(urls));
	return true;
}

const struct provider crates_packages = {
	.id = "crates",
	.kind = PROVIDES_PACKAGES,
	.endpoint = "https://crates.io",
	.gap_ms = SECOND_MS,
	.build = build,
	.read = read_reply,
};
