/* Where a project on PyPI has its docs. */
#include "ketch/providers/packages/docs_site.h"
#include "ketch/providers/readers/segments.h"

enum { PROJECT, LINKS };
enum { NAME, DOCS, HOME };

static const struct reply_shape shape = {
	.tables = {
		[PROJECT] = { "", { "/info/name", "/info/docs_url",
				    "/info/home_page" } },
		[LINKS] = { "/info/project_urls/=/*", { "/0", "/1" } },
	},
};

static void build(struct exchange *exchange)
{
	struct buf *target = &exchange->request.target;

	exchange_get(exchange, "/pypi", &shape);
	path_add_segment(target, exchange->query->text);
	if (exchange->query->version)
		path_add_segment(target, exchange->query->version);
	path_add_segment(target, "json");
}

/* Labels are compared without punctuation, spaces or case, as PEP 753 says. */
static const char *link_labelled(const struct exchange *exchange, const char *labels)
{
	FOR_EACH_ROW(link, exchange, LINKS) {
		AUTO(buf) struct buf label = { 0 };

		for (const char *c = row_cell(link, 0); *c; c++)
			if (ascii_is_alnum(*c))
				buf_add_char(&label, *c);
		if (span_is_among_nocase(buf_span(&label), labels))
			return row_cell(link, 1);
	}
	return "";
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	const char *urls[] = { link_labelled(exchange, "documentation docs"),
			       exchange_cell(exchange, DOCS), link_labelled(exchange, "homepage"),
			       exchange_cell(exchange, HOME) };

	docs_site_choose(exchange, urls, LENGTH(urls));
	return true;
}

const struct provider pypi_packages = {
	.id = "pypi",
	.kind = PROVIDES_PACKAGES,
	.endpoint = "https://pypi.org",
	.build = build,
	.read = read_reply,
};
