/* arXiv's query API, which answers in Atom. */
#include "ketch/providers/catalogs/arxiv.h"

#include "base/alloc.h"
#include "ketch/providers/catalogs/arxiv_query.h"
#include "ketch/providers/cells.h"

#define RESULTS_MAX 2000

const struct reply_shape arxiv_shape = {
	.format = REPLY_XML,
	.proof = "/feed/0/opensearch:totalResults/0/text",
	.tables = { { "/feed/0/entry/*",
		      { "/id/0/text", "/title/0/text", "/author/*/name/0/text/_", "/summary/0/text",
			"/category/*/@term", "/published/0/text", "/updated/0/text",
			"/link/*/@href", "/arxiv:comment/0/text", "/arxiv:journal_ref/0/text",
			"/arxiv:doi/0/text" } } },
};

static void build(struct exchange *exchange)
{
	const struct query *query = exchange->query;
	AUTO_FREE char *text = arxiv_query(query->text, query->field);

	exchange_get(exchange, "/api/query", &arxiv_shape);
	exchange_parameter(exchange, "search_query", text);
	exchange_parameter_number(exchange, "start", query->start);
	exchange->page_size = MIN(query->limit, RESULTS_MAX);
	exchange_parameter_number(exchange, "max_results", exchange->page_size);
	exchange_parameter(exchange, "sortBy", query->sort ?: "relevance");
	exchange_parameter(exchange, "sortOrder", query->ascending ? "ascending" : "descending");
}

/* It throttles with 406 as well as 429. Any other error is itself an entry. */
int arxiv_judge(struct exchange *exchange)
{
	const struct row *first = exchange_next_row(exchange, 0, NULL);

	if (exchange->status == 406)
		return 429;
	if (!strstr(row_cell(first, PAPER_ID), "/api/errors"))
		return 0;
	exchange->cause = row_cell(first, PAPER_ABSTRACT);
	return 400;
}

/* Other links, such as a DOI's, lead to the publisher. */
static char *link_to(const struct row *row, const char *folder, const char *id)
{
	AUTO_FREE char *path = xasprintf("/%s/%s", folder, id);

	for (struct span links = span_of(row_cell(row, PAPER_LINKS)); links.len;) {
		AUTO_FREE char *link = span_dup(span_cut(&links, '\n'));

		if (strstr(link, path))
			return cell_url(link);
	}
	return NULL;
}

static void add_paper(struct exchange *exchange, const struct row *row)
{
	const char *path = strstr(row_cell(row, PAPER_ID), "/abs/");
	const char *id = path ? path + strlen("/abs/") : "";
	AUTO_FREE char *url = link_to(row, "abs", id);
	AUTO_FREE char *pdf_url = link_to(row, "pdf", id);
	struct paper_hit paper = {
		.id = id,
		.title = row_cell(row, PAPER_TITLE),
		.authors = row_cell(row, PAPER_AUTHORS),
		.abstract = row_cell(row, PAPER_ABSTRACT),
		.categories = row_cell(row, PAPER_CATEGORIES),
		.published = row_cell(row, PAPER_PUBLISHED),
		.updated = row_cell(row, PAPER_UPDATED),
		.pdf_url = pdf_url,
	};

	exchange_add(exchange, &paper_hits,
		     (struct result){ url ?: row_cell(row, PAPER_ID), .paper = paper });
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	if (!exchange_next_row(exchange, 0, NULL) &&
	    exchange->query->start < cell_number(exchange_fact(exchange, FACT_PROOF)))
		return fail(
			err, ERROR_UPSTREAM,
			"it sent an empty page although it has results, as it sometimes does; try again in 3 s");
	FOR_EACH_ROW(row, exchange, 0)
		add_paper(exchange, row);
	return true;
}

static enum probe_plan probe(struct exchange *exchange)
{
	exchange_get(exchange, "/api/query?id_list=1605.08386&max_results=1", &arxiv_shape);
	return PROBE_BUILT;
}

const struct provider arxiv_provider = {
	.id = "arxiv",
	.kind = PROVIDES_PAPERS,
	.endpoint = ARXIV_ENDPOINT,
	.gap_ms = ARXIV_GAP_MS,
	.build = build,
	.judge = arxiv_judge,
	.read = read_reply,
	.probe = probe,
};
