#include "ketch/ops/search/search.h"

#include "base/utf8.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/help.h"
#include "ketch/cli/listing.h"
#include "ketch/cli/output.h"
#include "ketch/cli/pages.h"
#include "ketch/cli/tagging.h"
#include "ketch/log/console.h"
#include "ketch/ops/search/options.h"
#include "ketch/providers/cells.h"

static bool lists_providers(const char *text)
{
	AUTO(strlist) struct strlist names = { 0 };

	strlist_add_split(&names, span_of(text), ',');
	for (size_t i = 0; i < names.count; i++)
		if (!provider_find(PROVIDES_SEARCH, names.items[i]))
			return false;
	return names.count > 1;
}

/* "--multi exa,ddg" would search for those names. */
static bool check_first_word(const struct invocation *invocation, struct error *err)
{
	const char *flag = given_text(&invocation->given, "multi") ? "multi" : "random";
	const char *list = given_text(&invocation->given, flag),
		   *first_word = invocation->args.items[0];

	return !list || *list || !lists_providers(first_word) ||
	       fail(err, ERROR_VALIDATION,
		    "\"%s\" would be searched for; to choose providers, write --%s=%s", first_word,
		    flag, first_word);
}

static void add_hit(struct buf *out, json_object *hit)
{
	AUTO_FREE char *backends = listing_join(json_member(hit, "backends"), ", ");

	buf_addf(out, "%s\n", json_text(hit, "title"));
	listing_add_line(out, "", json_text(hit, "url"));
	listing_add_line(out, "", json_text(hit, "description"));
	listing_add_line(out, "found in: ", backends);
}

static void add_page(struct buf *out, const struct scrape_result *page, bool is_minimal,
		     enum fence fence)
{
	if (is_minimal) {
		buf_addf(out, "%s\t", page->url);
		utf8_add_collapsed(out, span_of(page->page.doc.title));
		buf_add_char(out, '\t');
		utf8_add_collapsed(out, cell_first_line(buf_span(&page->body)));
		buf_add_char(out, '\n');
	} else {
		buf_add_string(out, out->len ? "\n" : "");
		page_add_block(out, page, true, fence);
	}
}

static bool print_pages(const struct invocation *invocation, const struct listing *listing,
			struct findings *findings, const struct scrape_results *pages,
			struct error *err)
{
	bool is_minimal = given_is_on(&invocation->given, "minimal");
	AUTO(buf) struct buf out = { 0 };

	for (size_t i = 0; i < pages->count; i++)
		if (pages->items[i].error.kind)
			console_warn("failed to scrape %s: %s", pages->items[i].url,
				     pages->items[i].error.message);
		else if (!invocation->json)
			add_page(&out, &pages->items[i], is_minimal,
				 options_fence(&invocation->given, &invocation->config));
	if (invocation->json) {
		search_account_for_pages(findings, pages);
		return listing_print(invocation, listing, findings, err);
	}
	listing_warn(invocation, findings);
	if (is_minimal)
		listing_fence(&out, invocation, 0);
	if (pages->count < json_length(findings->results)) {
		buf_add_string(&out, out.len && !is_minimal ? "\n" : "");
		listing_add(&out, invocation, listing, findings, pages->count);
	}
	return output_write(buf_span(&out), err);
}

static bool run(struct invocation *invocation, struct error *err)
{
	AUTO_FREE char *text = strlist_join(&invocation->args, " ");
	const struct given *given = &invocation->given;
	AUTO(client) struct client client = { 0 };
	AUTO(tagger) struct tagger tagger = { 0 };
	AUTO(lookup) struct lookup lookup = { given, text, &client, &tagger };

	if (!check_first_word(invocation, err) || !tagging_open(&tagger, invocation, err) ||
	    !(lookup_pages_wanted(given) ? client_open : client_open_for_providers)(
		    &client, &invocation->config, err) ||
	    !lookup_web(&lookup, err))
		return false;

	bool has_pages = lookup_pages_wanted(given);
	struct listing listing = {
		.query = text,
		.shows_failures = given_text(given, "multi") || given_text(given, "random"),
		.add_text = add_hit,
		.columns = { "url", "title", "description",
			     lookup.findings.is_fused && !has_pages ? "backends" : NULL },
	};

	return has_pages ? print_pages(invocation, &listing, &lookup.findings, &lookup.pages, err)
			 : listing_print(invocation, &listing, &lookup.findings, err);
}

static void add_backends(struct buf *help)
{
	help_add_backends(help, "\nBackends: ", PROVIDES_SEARCH);
}

const struct command search_command = {
	.name = "search",
	.args_usage = "QUERY...",
	.summary = "Search the web",
	.details = "No key is needed: `auto` tries one provider after another, starting with any\n"
		   "that you have set up, and that can apply your filters. Config search_order\n"
		   "replaces that chain. A filter that is not applied gives a warning.\n",
	.examples = EXAMPLES("ketch search 'raft consensus'",
			     "ketch search --site sqlite.org --freshness month --json wal mode",
			     "ketch search --multi=exa,ddg --minimal landlock",
			     "ketch search --scrape-top 2 --max-chars 4000 seccomp tutorial"),
	.options = search_option_table,
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.add_help = add_backends,
	.run = run,
};
