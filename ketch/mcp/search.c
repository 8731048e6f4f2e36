#include "ketch/ops/search/search.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/mcp/catalog.h"
#include "ketch/mcp/listing.h"
#include "ketch/mcp/pages.h"

static bool read_mode(const struct tool_call *call, struct search_request *request,
		      struct error *err)
{
	AUTO(strlist)
	struct strlist multi = argument_list(call, "multi"), random = argument_list(call, "random");
	AUTO_FREE char *names = strlist_join(multi.count ? &multi : &random, ",");

	request->backend = argument_text(call, "backend");
	request->mode = multi.count ? SEARCH_MULTI : random.count ? SEARCH_RANDOM : SEARCH_BACKEND;
	strlist_add_split(&request->names, span_of(names), ',');
	return !!request->backend + !!multi.count + !!random.count <= 1 ||
	       fail(err, ERROR_VALIDATION,
		    "backend, multi and random each choose the providers; use one of them");
}

static bool read_sites(const struct tool_call *call, const char *name, struct strlist *sites,
		       struct error *err)
{
	AUTO(strlist) struct strlist values = argument_list(call, name);
	AUTO_FREE char *hosts = strlist_join(&values, ",");

	return search_add_sites(sites, hosts, err);
}

static bool read_filters(const struct tool_call *call, struct filters *filters, struct error *err)
{
	filters->freshness = (enum freshness)argument_choice(call, "freshness");
	filters->safesearch = (enum safesearch)argument_choice(call, "safesearch");
	filters->offset = argument_count(call, "offset", 0, INT32_MAX);
	return read_sites(call, "site", &filters->sites, err) &&
	       read_sites(call, "exclude_site", &filters->excluded_sites, err) &&
	       search_set_language(filters, argument_text(call, "language"), err) &&
	       search_set_country(filters, argument_text(call, "country"), err);
}

/* What a provider sent as a hit's content counts against the limit as a fetched page does. */
static void bound_contents(const struct tool_call *call, json_object *hits,
			   struct scrape_results *pages)
{
	size_t count = json_length(hits);

	pages->items = xreallocarray(pages->items, count, sizeof(*pages->items));
	for (; pages->count < count; pages->count++)
		pages->items[pages->count] = (struct scrape_result){ 0 };
	for (size_t i = 0; i < count; i++) {
		struct scrape_result *page = &pages->items[i];

		if (page->source)
			continue;
		buf_add_string(&page->body,
			       json_text(json_object_array_get_idx(hits, i), "content"));
		page->excerpt.shown = utf8_count(buf_span(&page->body));
		excerpt_shorten(&page->excerpt, &page->body, (size_t)pages_shaping(call).max_chars);
	}
	pages_share_limit(call, pages->items, count);
	for (size_t i = 0; i < count; i++)
		search_put_page(json_object_array_get_idx(hits, i), &pages->items[i]);
}

static bool run(struct tool_call *call, struct error *err)
{
	AUTO(search_request)
	struct search_request request = {
		.query = { argument_text(call, "query"), argument_limit(call) },
		.searxng_url = argument_text(call, "searxng_url"),
		.cache_use = argument_is_on(call, "no_cache") ? CACHE_BYPASS : CACHE_USE,
	};
	struct scrape_options options = { .cache_use = request.cache_use,
					  .shaping = pages_shaping(call),
					  .tagger = &call->tagger };
	int64_t top = argument_count(call, "scrape_top",
				     argument_is_on(call, "scrape") ? INT64_MAX : 0, INT64_MAX);
	AUTO(findings) struct findings findings = { 0 };
	AUTO(scrape_results) struct scrape_results pages = { 0 };

	if (!read_mode(call, &request, err) || !read_filters(call, &request.query.filters, err) ||
	    !search_run(&call->client, &request, &findings, err))
		return false;
	tagger_note_hits(&call->tagger, HIT_WEB, findings.results);
	if (!search_scrape(&call->client, &options, top, &findings, &pages, err))
		return false;
	search_account_for_pages(&findings, &pages);
	bound_contents(call, findings.results, &pages);
	tool_put_findings(call, &findings);
	return true;
}

const struct tool search_tool = {
	.name = "search",
	.purpose = "search the web",
	.description =
		"Search the web. Gives titles, URLs and descriptions, and on request the text of the pages.",
	.arguments = ARGUMENTS(
		QUERY_ARGUMENT(NULL), LIMIT_ARGUMENT,
		{ "site", ARGUMENT_STRINGS, "Only from these hosts" },
		{ "exclude_site", ARGUMENT_STRINGS },
		{ "freshness", ARGUMENT_STRING, .choices = freshness_names },
		{ "language", ARGUMENT_STRING, "Such as de or pt-BR" },
		{ "country", ARGUMENT_STRING, "Such as DE" },
		{ "safesearch", ARGUMENT_STRING, .choices = safesearch_names },
		{ "offset", ARGUMENT_INTEGER, "Results to skip" },
		{ "scrape", ARGUMENT_BOOLEAN, "Fill each result's content with its page" },
		{ "scrape_top", ARGUMENT_INTEGER, "The same for only the first N" },
		MAX_CHARS_ARGUMENT, TRIM_ARGUMENT,
		{ "backend", ARGUMENT_STRING, "auto or a provider; usually left out" },
		{ "multi", ARGUMENT_STRINGS, "Providers to ask at once and fuse, or [\"all\"]" },
		{ "random", ARGUMENT_STRINGS, "Providers to try in a random order, or [\"all\"]" },
		{ "searxng_url", ARGUMENT_STRING, "A SearXNG instance for this call" },
		{ "no_cache", ARGUMENT_BOOLEAN }, TAG_ARGUMENT),
	.output_properties = LIST_OF(
		"results",
		TEXT("title") "," TEXT("url") "," TEXT("description") "," TEXT("content") "," TEXT("published") "," COUNT("rank") "," STRINGS(
			"backends") "," EXCERPT_PROPERTIES) "," TEXT("backend") "," STRINGS("backends") "," PROPERTY("errors",
														     "object"),
	.run = run,
};
