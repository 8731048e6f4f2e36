/* Where an npm package has its docs. A manifest names nothing nearer than a home page. */
#include "ketch/providers/packages/docs_site.h"
#include "ketch/providers/readers/segments.h"

enum { NAME, HOME };

static const struct reply_shape shape = {
	.tables = { { "", { "/name", "/homepage" } } },
};

static void build(struct exchange *exchange)
{
	struct span name = span_of(exchange->query->text), first = span_cut(&name, '/');
	struct buf *target = &exchange->request.target;

	exchange_get(exchange, "/", &shape);
	buf_addf(target, "%.*s%s%.*s", SPAN_ARGS(first), name.len ? "%2f" : "", SPAN_ARGS(name));
	path_add_segment(target, exchange->query->version ?: "latest");
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	const char *home = exchange_cell(exchange, HOME);

	docs_site_choose(exchange, &home, 1);
	return true;
}

const struct provider npm_packages = {
	.id = "npm",
	.kind = PROVIDES_PACKAGES,
	.endpoint = "https://registry.npmjs.org",
	.build = build,
	.read = read_reply,
};
