/* arXiv's query API, which answers in Atom. */
#include "base/alloc.h"
#include "ketch/providers/cells.h"
#include "ketch/providers/provider.h"

enum { ID, TITLE, AUTHORS, ABSTRACT, CATEGORIES, PUBLISHED, UPDATED, LINKS };

#define RESULTS_MAX 2000

static const struct reply_shape shape = {
	.format = REPLY_XML,
	.proof = "/feed/0/%",
	.note = "/feed/0/opensearch:totalResults/0/text",
	.tables = { { "/feed/0/entry/*",
		      { "/id/0/text", "/title/0/text", "/author/*/name/0/text", "/summary/0/text",
			"/category/*/@term", "/published/0/text", "/updated/0/text",
			"/link/*/@href" } } },
};

static const char *prefix_of(const char *field)
{
	static const char *const prefixes[][2] = { { "title", "ti" },
						   { "author", "au" },
						   { "abstract", "abs" } };

	FOR_EACH(pair, prefixes)
		if (field && strcmp(field, (*pair)[0]) == 0)
			return (*pair)[1];
	return "all";
}

static bool has_prefix(struct span term)
{
	static const char *const prefixes[] = { "all:", "ti:", "au:", "abs:",	       "cat:",
						"co:",	"jr:", "rn:", "submittedDate:" };

	FOR_EACH(prefix, prefixes)
		if (span_starts(term, *prefix))
			return true;
	return false;
}

/* A word, with any quoted phrase or bracketed range in it. */
static struct span take_term(struct span *rest)
{
	struct span term = span_trim(*rest);
	char closing = '\0';
	size_t len = 0;

	for (; len < term.len && (closing || !ascii_is_space(term.data[len])); len++)
		if (term.data[len] == closing)
			closing = '\0';
		else if (!closing && (term.data[len] == '"' || term.data[len] == '['))
			closing = term.data[len] == '"' ? '"' : ']';
	*rest = span_after(term, len);
	return span_first(term, len);
}

/* Left alone, arXiv would want any of the words, in any field. */
static char *search_query(const struct query *query)
{
	struct span rest = span_of(query->text);
	struct buf text = { 0 };
	bool after_term = false;

	for (struct span term; (term = take_term(&rest)).len;) {
		bool is_operator = span_equals(term, "AND") || span_equals(term, "OR") ||
				   span_equals(term, "ANDNOT");

		buf_add_string(&text, !text.len ? "" : after_term && !is_operator ? " AND " : " ");
		for (; span_starts(term, "("); term = span_after(term, 1))
			buf_add_char(&text, '(');
		if (!is_operator && !has_prefix(term))
			buf_addf(&text, "%s:", prefix_of(query->field));
		buf_add_span(&text, term);
		after_term = !is_operator;
	}
	return buf_detach(&text);
}

static void build(struct exchange *exchange)
{
	const struct query *query = exchange->query;
	AUTO_FREE char *text = search_query(query);

	exchange_get(exchange, "/api/query", &shape);
	exchange_parameter(exchange, "search_query", text);
	exchange_parameter_number(exchange, "start", query->start);
	exchange_parameter_number(exchange, "max_results", MIN(query->limit, RESULTS_MAX));
	exchange_parameter(exchange, "sortBy", query->sort ?: "relevance");
	exchange_parameter(exchange, "sortOrder", query->ascending ? "ascending" : "descending");
}

/* An error is itself an entry. */
static int judge(struct exchange *exchange)
{
	const struct row *first = exchange_next_row(exchange, 0, NULL);

	if (!strstr(row_cell(first, ID), "/api/errors"))
		return 0;
	exchange->cause = row_cell(first, ABSTRACT);
	return 400;
}

static char *link_with(const struct row *row, const char *part)
{
	for (struct span links = span_of(row_cell(row, LINKS)); links.len;) {
		AUTO_FREE char *link = span_dup(span_cut(&links, '\n'));

		if (strstr(link, part))
			return cell_url(link);
	}
	return NULL;
}

static void add_paper(struct exchange *exchange, const struct row *row)
{
	AUTO_FREE char *url = link_with(row, "/abs/") ?: cell_url(row_cell(row, ID)),
		       *pdf_url = link_with(row, "/pdf/");
	const char *id = strstr(row_cell(row, ID), "/abs/");

	if (!url)
		return;

	json_object *result = exchange_add_result(exchange);

	result_put_line(result, "id", id ? id + strlen("/abs/") : "");
	result_put_line(result, "title", row_cell(row, TITLE));
	result_put_lines_as_array(result, "authors", row_cell(row, AUTHORS));
	result_put_line(result, "abstract", row_cell(row, ABSTRACT));
	result_put_lines_as_array(result, "categories", row_cell(row, CATEGORIES));
	result_put_line(result, "published", row_cell(row, PUBLISHED));
	result_put_line(result, "updated", row_cell(row, UPDATED));
	json_put_string(result, "url", url);
	json_put_optional(result, "pdf_url", pdf_url);
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	if (!exchange_next_row(exchange, 0, NULL) &&
	    exchange->query->start < cell_number(exchange_fact(exchange, FACT_NOTE)))
		return fail(
			err, ERROR_UPSTREAM,
			"it sent an empty page although it has results, as it sometimes does; try again in 3 s");
	FOR_EACH_ROW(row, exchange, 0)
		add_paper(exchange, row);
	return true;
}

static enum probe_plan probe(struct exchange *exchange)
{
	exchange_get(exchange, "/api/query?id_list=1605.08386&max_results=1", &shape);
	return PROBE_BUILT;
}

const struct provider arxiv_provider = {
	.id = "arxiv",
	.kind = PROVIDES_PAPERS,
	.endpoint = "https://export.arxiv.org",
	.build = build,
	.judge = judge,
	.read = read_reply,
	.probe = probe,
};
