#include "ketch/cli/commands.h"
#include "ketch/cli/listing.h"
#include "ketch/cli/tagging.h"
#include "ketch/ops/search/options.h"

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
	const struct given *given = &invocation->given;
	AUTO(client) struct client client = { 0 };
	AUTO(tagger) struct tagger tagger = { 0 };
	AUTO(lookup) struct lookup lookup = { given, text, &client, &tagger };

	if (!tagging_open(&tagger, invocation, err) ||
	    !client_open_for_providers(&client, &invocation->config, err) ||
	    !lookup_arxiv(&lookup, err))
		return false;

	struct listing listing = { text, .add_text = add_paper,
				   .columns = { "url", "title", "abstract" } };

	return listing_print(invocation, &listing, &lookup.findings, err);
}

const struct command arxiv_command = {
	.name = "arxiv",
	.args_usage = "QUERY...",
	.summary = "Search papers on arXiv",
	.details =
		"Every word must match. Quoted phrases, AND, OR, ANDNOT and prefixes such as cat: work.\n",
	.examples = EXAMPLES("ketch arxiv --field title '\"attention is all you need\"'",
			     "ketch arxiv --sort-by submittedDate cat:cs.CR sandbox"),
	.options = arxiv_option_table,
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.run = run,
};
