#include "ketch/ops/search/options.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/mcp/catalog.h"
#include "ketch/mcp/listing.h"
#include "ketch/mcp/pages.h"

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
		excerpt_shorten(&page->excerpt, &page->body,
				(size_t)options_shaping(&call->given, call->config).max_chars);
	}
	pages_share_limit(call, pages->items, count);
	for (size_t i = 0; i < count; i++)
		search_put_page(json_object_array_get_idx(hits, i), &pages->items[i]);
}

static bool run(struct tool_call *call, struct error *err)
{
	AUTO(lookup)
	struct lookup lookup = { &call->given, given_text(&call->given, "query"), &call->client,
				 &call->tagger };

	if (!lookup_web(&lookup, err))
		return false;
	search_account_for_pages(&lookup.findings, &lookup.pages);
	bound_contents(call, lookup.findings.results, &lookup.pages);
	tool_put_findings(call, &lookup.findings);
	return true;
}

const struct tool search_tool = {
	.name = "search",
	.purpose = "search the web",
	.description =
		"Search the web. Gives titles, URLs and descriptions, and on request the text of the pages.",
	.options = search_option_table,
	.output = MEMBERS(
		{ "results", "array",
		  MEMBERS({ "title", "string" }, { "url", "string" }, { "description", "string" },
			  { "content", "string" }, { "published", "string" }, { "rank", "integer" },
			  { "backends", "array" }, EXCERPT_MEMBERS) },
		{ "backend", "string" }, { "backends", "array" }, { "errors", "object" }),
	.run = run,
};
