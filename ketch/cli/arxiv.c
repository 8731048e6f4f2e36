#include "ketch/cli/commands.h"
#include "ketch/cli/flags.h"
#include "ketch/cli/listing.h"
#include "ketch/cli/tagging.h"
#include "ketch/ops/search/catalogs.h"

static const struct flag flag_field = { "field", FLAG_CHOICE, "FIELD", "Where to look",
					.choices = arxiv_fields };
static const struct flag flag_sort_by = { "sort-by", FLAG_CHOICE, "KEY", "What to sort by",
					  .choices = arxiv_sorts };
static const struct flag flag_sort_order = { "sort-order", FLAG_CHOICE, "ORDER", "Which way",
					     .choices = arxiv_orders };
static const struct flag flag_start = { "start", FLAG_OFFSET, "N", "Skip the first N results" };

static void add_paper(struct buf *out, json_object *paper)
{
	AUTO_FREE char *authors = listing_join(json_member(paper, "authors"), ", ");
	AUTO_FREE char *categories = listing_join(json_member(paper, "categories"), ", ");

	buf_addf(out, "%s\n", json_text(paper, "title"));
	listing_add_line(out, "", json_text(paper, "url"));
	listing_add_line(out, "pdf: ", json_text(paper, "pdf_url"));
	listing_add_line(out, "authors: ", authors);
	listing_add_line(out, "categories: ", categories);
	listing_add_line(out, "published: ", json_text(paper, "published"));
	listing_add_line(out, "updated: ", json_text(paper, "updated"));
	listing_add_line(out, "", json_text(paper, "abstract"));
}

static bool run(struct invocation *invocation, struct error *err)
{
	AUTO_FREE char *text = strlist_join(&invocation->args, " ");
	struct query query = {
		.text = text,
		.limit = flags_limit(invocation),
		.field = flag_text(invocation, &flag_field),
		.sort = flag_text(invocation, &flag_sort_by),
		.ascending = flag_number(invocation, &flag_sort_order) == ORDER_ASCENDING,
		.start = flag_number(invocation, &flag_start),
	};
	struct listing listing = { text, .add_text = add_paper,
				   .columns = { "url", "title", "abstract" } };
	AUTO(client) struct client client = { 0 };
	AUTO(tagger) struct tagger tagger = { 0 };
	AUTO(findings) struct findings findings = { 0 };

	if (!tagging_open(&tagger, invocation, err) ||
	    !client_open_for_providers(&client, &invocation->config, err) ||
	    !findings_ask(&client, provider_find(PROVIDES_PAPERS, "arxiv"), &query, &findings, err))
		return false;
	tagger_note_hits(&tagger, HIT_PAPER, findings.results);
	return listing_print(invocation, &listing, &findings, err);
}

const struct command arxiv_command = {
	.name = "arxiv",
	.args_usage = "QUERY...",
	.summary = "Search papers on arXiv",
	.details =
		"Every word must match. Quoted phrases, AND, OR, ANDNOT and prefixes such as cat: work.\n",
	.examples = EXAMPLES("ketch arxiv --field title '\"attention is all you need\"'",
			     "ketch arxiv --sort-by submittedDate cat:cs.CR sandbox"),
	.flags = FLAGS(&flag_limit, &flag_field, &flag_sort_by, &flag_sort_order, &flag_start,
		       &flag_minimal, &flag_tag, FENCE_FLAGS),
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.run = run,
};
