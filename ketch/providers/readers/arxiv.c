/* The page of a paper's abstract on arXiv. */
#include "ketch/providers/catalogs/arxiv.h"

#include "base/alloc.h"
#include "ketch/providers/cells.h"
#include "ketch/providers/drafting.h"
#include "ketch/providers/readers/segments.h"

/* 2601.00001v2 or hep-th/9901001; NULL for any other page. */
static char *id_of(const struct url *url)
{
	AUTO(strlist) struct strlist path = segments_at(url, "arxiv.org");
	const char *number = segment(&path, path.count - 1);

	if (!segment_is(&path, 0, "abs") || path.count > 3 || !ascii_is_digit(*number) ||
	    number[strspn(number, "0123456789.v")] || !is_plain_name(segment(&path, 1), ".-"))
		return NULL;
	return segments_join(&path, 1, path.count);
}

static bool claims(const struct url *url)
{
	AUTO_FREE char *id = id_of(url);

	return id != NULL;
}

static void build(struct exchange *exchange)
{
	AUTO_FREE char *id = id_of(exchange->query->url);

	exchange_get(exchange, "/api/query", &arxiv_shape);
	exchange_parameter(exchange, "id_list", id);
	exchange_parameter_number(exchange, "max_results", 1);
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	const struct row *paper = exchange_next_row(exchange, 0, NULL);
	struct draft *draft = &exchange->draft;
	AUTO_FREE char *id = id_of(exchange->query->url);
	AUTO_FREE char *pdf = xasprintf("https://arxiv.org/pdf/%s", id);
	AUTO_FREE char *authors = cell_joined(row_cell(paper, PAPER_AUTHORS));
	const char *versioned = strstr(row_cell(paper, PAPER_ID), "/abs/");

	if (!versioned)
		return fail(err, ERROR_NOT_FOUND, "it has no such paper");
	draft_add(draft, DRAFT_TITLE, row_cell(paper, PAPER_TITLE));
	draft_add(draft, DRAFT_AUTHOR, authors);
	draft_add(draft, DRAFT_PUBLISHED, row_cell(paper, PAPER_PUBLISHED));
	draft_add(draft, DRAFT_UPDATED, row_cell(paper, PAPER_UPDATED));
	draft_add_item(draft, "arXiv", versioned + strlen("/abs/"));
	draft_add_item(draft, "Authors", authors);
	draft_add_item(draft, "Submitted", row_cell(paper, PAPER_PUBLISHED));
	draft_add_item(draft, "This version", row_cell(paper, PAPER_UPDATED));
	draft_add_list(draft, "Categories", row_cell(paper, PAPER_CATEGORIES));
	draft_add_item(draft, "Comments", row_cell(paper, PAPER_COMMENT));
	draft_add_item(draft, "Journal", row_cell(paper, PAPER_JOURNAL));
	draft_add_item(draft, "DOI", row_cell(paper, PAPER_DOI));
	draft_add_link(draft, "PDF", NULL, pdf);
	draft_add(draft, DRAFT_HEADING, "Abstract");
	draft_add(draft, DRAFT_PARAGRAPH, row_cell(paper, PAPER_ABSTRACT));
	return true;
}

const struct provider arxiv_reader = {
	.id = "arxiv",
	.kind = PROVIDES_READING,
	.endpoint = ARXIV_ENDPOINT,
	.gap_ms = ARXIV_GAP_MS,
	.claims = claims,
	.build = build,
	.judge = arxiv_judge,
	.read = read_reply,
};
