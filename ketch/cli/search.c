#include "ketch/ops/search/search.h"

#include "base/utf8.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/flags.h"
#include "ketch/cli/help.h"
#include "ketch/cli/listing.h"
#include "ketch/cli/output.h"
#include "ketch/cli/pages.h"
#include "ketch/cli/tagging.h"
#include "ketch/log/console.h"
#include "ketch/providers/cells.h"

static const struct flag flag_multi = { "multi", FLAG_OPTIONAL, "LIST",
					"Ask several providers, or all, and fuse their results" };
static const struct flag flag_random = { "random", FLAG_OPTIONAL, "LIST",
					 "Try several providers, or all, in a random order" };
static const struct flag flag_site = { "site", FLAG_STRING, "HOST",
				       "Only from this site; may be repeated" };
static const struct flag flag_exclude_site = { "exclude-site", FLAG_STRING, "HOST",
					       "Not from this site; may be repeated" };
static const struct flag flag_freshness = { "freshness", FLAG_CHOICE, "AGE", "Only from the last",
					    .choices = freshness_names };
static const struct flag flag_language = { "language", FLAG_STRING, "CODE",
					   "In this language, such as de or pt-BR" };
static const struct flag flag_country = { "country", FLAG_STRING, "CODE",
					  "As seen from this country, such as DE" };
static const struct flag flag_safesearch = { "safesearch", FLAG_CHOICE, "LEVEL",
					     "Filter adult content", .choices = safesearch_names };
static const struct flag flag_offset = { "offset", FLAG_OFFSET, "N", "Skip the first N results" };
static const struct flag flag_searxng_url = { "searxng-url", FLAG_STRING, "URL",
					      "The SearXNG instance, for this call" };
static const struct flag flag_scrape = { "scrape", .help = "Fetch every hit as Markdown" };
static const struct flag flag_scrape_top = { "scrape-top", FLAG_COUNT, "N",
					     "Fetch only the first N hits" };

static bool lists_providers(const char *text)
{
	AUTO(strlist) struct strlist names = { 0 };

	strlist_add_split(&names, span_of(text), ',');
	for (size_t i = 0; i < names.count; i++)
		if (!provider_find(PROVIDES_SEARCH, names.items[i]))
			return false;
	return names.count > 1;
}

static bool read_mode(const struct invocation *invocation, struct search_request *request,
		      struct error *err)
{
	const char *multi = flag_text(invocation, &flag_multi),
		   *random = flag_text(invocation, &flag_random);
	const char *first_word = invocation->args.items[0];

	request->backend = flag_value(invocation, &flag_backend);
	request->mode = multi ? SEARCH_MULTI : random ? SEARCH_RANDOM : SEARCH_BACKEND;
	strlist_add_split(&request->names, span_of(multi ?: random), ',');
	if (!!request->backend + !!multi + !!random > 1)
		return fail(
			err, ERROR_VALIDATION,
			"--backend, --multi and --random each choose the providers; use one of them");
	if ((multi || random) && request->names.count == 0 && lists_providers(first_word))
		return fail(err, ERROR_VALIDATION,
			    "\"%s\" would be searched for; to choose providers, write --%s=%s",
			    first_word, multi ? "multi" : "random", first_word);
	return true;
}

static bool read_sites(const struct invocation *invocation, const struct flag *flag,
		       struct strlist *sites, struct error *err)
{
	AUTO(strlist) struct strlist values = flag_values(invocation, flag);
	AUTO_FREE char *hosts = strlist_join(&values, ",");

	return search_add_sites(sites, hosts, err);
}

static bool read_filters(const struct invocation *invocation, struct filters *filters,
			 struct error *err)
{
	filters->freshness = (enum freshness)flag_number(invocation, &flag_freshness);
	filters->safesearch = (enum safesearch)flag_number(invocation, &flag_safesearch);
	filters->offset = flag_number(invocation, &flag_offset);
	return read_sites(invocation, &flag_site, &filters->sites, err) &&
	       read_sites(invocation, &flag_exclude_site, &filters->excluded_sites, err) &&
	       search_set_language(filters, flag_value(invocation, &flag_language), err) &&
	       search_set_country(filters, flag_value(invocation, &flag_country), err);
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
	bool is_minimal = flag_is_on(invocation, &flag_minimal);
	AUTO(buf) struct buf out = { 0 };

	for (size_t i = 0; i < pages->count; i++)
		if (pages->items[i].error.kind)
			console_warn("failed to scrape %s: %s", pages->items[i].url,
				     pages->items[i].error.message);
		else if (!invocation->json)
			add_page(&out, &pages->items[i], is_minimal, flags_fence(invocation));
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

static bool name_instance(struct client *client, const char *text, struct error *err)
{
	AUTO(url) struct url url = { 0 };

	return !text || (url_parse(&url, text, err) && client_trust_host_of(client, text)) ||
	       fail_within(err, "--searxng-url");
}

static bool run(struct invocation *invocation, struct error *err)
{
	AUTO_FREE char *text = strlist_join(&invocation->args, " ");
	AUTO(search_request)
	struct search_request request = { .query = { text, flags_limit(invocation) },
					  .searxng_url =
						  flag_value(invocation, &flag_searxng_url) };
	int64_t top = flag_number(invocation, &flag_scrape_top)
			      ?: flag_is_on(invocation, &flag_scrape) ? INT64_MAX
								      : 0;
	AUTO(client) struct client client = { 0 };
	AUTO(tagger) struct tagger tagger = { 0 };
	AUTO(findings) struct findings findings = { 0 };
	AUTO(scrape_results) struct scrape_results pages = { 0 };

	if (!tagging_open(&tagger, invocation, err) || !read_mode(invocation, &request, err) ||
	    !read_filters(invocation, &request.query.filters, err) ||
	    !flags_cache_use(invocation, &request.cache_use, err) ||
	    !(top ? client_open : client_open_for_providers)(&client, &invocation->config, err) ||
	    !name_instance(&client, request.searxng_url, err) ||
	    !search_run(&client, &request, &findings, err))
		return false;
	tagger_note_hits(&tagger, HIT_WEB, findings.results);

	struct scrape_options options = { .cache_use = request.cache_use,
					  .shaping = flags_shaping(invocation),
					  .tagger = &tagger };
	struct listing listing = {
		.query = text,
		.shows_failures = request.mode != SEARCH_BACKEND,
		.add_text = add_hit,
		.columns = { "url", "title", "description",
			     findings.is_fused && !top ? "backends" : NULL },
	};

	if (!top)
		return listing_print(invocation, &listing, &findings, err);
	return search_scrape(&client, &options, top, &findings, &pages, err) &&
	       print_pages(invocation, &listing, &findings, &pages, err);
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
	.flags = FLAGS(&flag_backend, &flag_limit, &flag_multi, &flag_random, &flag_site,
		       &flag_exclude_site, &flag_freshness, &flag_language, &flag_country,
		       &flag_safesearch, &flag_offset, &flag_minimal, &flag_tag, FENCE_FLAGS,
		       &flag_no_cache, &flag_offline, &flag_searxng_url, &flag_scrape,
		       &flag_scrape_top, &flag_trim, &flag_max_chars, &flag_cookie_file,
		       &flag_user_agent, &flag_allow_private_hosts),
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.add_help = add_backends,
	.run = run,
};
