#include "base/alloc.h"
#include "ketch/loop/fanout.h"
#include "ketch/mcp/catalog.h"
#include "ketch/mcp/pages.h"
#include "ketch/ops/scrape/options.h"
#include "ketch/ops/scrape/page_json.h"

#define URLS_MAX 1000

struct scraping {
	struct tool_call *call;
	struct scrape_options options;
	struct strlist urls;
	struct scrape_results pages;
	int64_t done;
};

static void scraping_release(struct scraping *scraping)
{
	strlist_release(&scraping->urls);
	scrape_results_release(&scraping->pages);
}
DEFINE_AUTO_RELEASE(scraping)

static size_t scrape_one(void *arg, size_t index)
{
	struct scraping *scraping = arg;
	struct tool_call *call = scraping->call;

	scrape_url(&call->client, &scraping->options, scraping->urls.items[index],
		   &scraping->pages.items[index]);
	if (scraping->urls.count > 1)
		call->progress(call->arg, ++scraping->done, (int64_t)scraping->urls.count);
	return 0;
}

static bool run(struct tool_call *call, struct error *err)
{
	const char *url = given_text(&call->given, "url");
	AUTO(scraping)
	struct scraping scraping = { call, .urls = given_list(&call->given, "urls") };
	struct scrape_results *pages = &scraping.pages;

	if (!url == !scraping.urls.count)
		return fail(err, ERROR_VALIDATION, "give either url or urls");
	if (scraping.urls.count > URLS_MAX)
		return fail(err, ERROR_VALIDATION,
			    "urls passes the limit of %d; make several calls", URLS_MAX);
	if (!scrape_options_read(&scraping.options, &call->given, call->config, err))
		return false;
	scraping.options.tagger = &call->tagger;
	scraping.options.takes_handles = true;
	if (url)
		strlist_add(&scraping.urls, url);
	call->client.cache_use = scraping.options.cache_use;
	call->client.patience = scraping.urls.count > 1 ? PATIENCE_FEW_PAGES : PATIENCE_ONE_PAGE;
	*pages = (struct scrape_results){ xcalloc(scraping.urls.count, sizeof(*pages->items)),
					  scraping.urls.count };
	if (!scrape_check(call->config, &scraping.options, pages->count, err) ||
	    !fanout_run(&(struct fanout){ pages->count, given_number(&call->given, "concurrency"),
					  &scraping, scrape_one },
			err))
		return false;
	if (url && pages->items[0].error.kind)
		return fail_as(err, &pages->items[0].error);

	json_object *results = json_new_array();

	pages_share_limit(call, pages->items, pages->count);
	for (size_t i = 0; i < pages->count; i++)
		json_append(results,
			    page_json(&pages->items[i], scraping.options.raw ? PAGE_RAW : 0));
	json_put(call->result, "results", results);
	return true;
}

const struct tool scrape_tool = {
	.name = "scrape",
	.purpose = "read web pages and PDFs as Markdown, whole or in part",
	.description =
		"Read web pages, PDFs or Office files as Markdown. For a long page, ask for one part: focus, section, outline, pattern, page or links. "
		"Pages are cached, so asking again is cheap. Only http(s) URLs are fetched, and private addresses only if the operator allows them.",
	.options = scrape_option_table,
	.output = MEMBERS(
		{ "results", "array",
		  MEMBERS({ "url", "string" }, { "title", "string" }, { "markdown", "string" },
			  { "raw_html", "string" }, { "source", "string" }, { "cached", "boolean" },
			  { "words", "integer" }, EXCERPT_MEMBERS, { "page", "integer" },
			  { "total_pages", "integer" }, { "has_more", "boolean" },
			  { "omitted_headings", "array" }, { "spill_path", "string" },
			  { "error", "string" }, { "diagnosis", "object" },
			  { "warnings", "array" }) }),
	.run = run,
};
