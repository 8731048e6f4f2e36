#include "base/alloc.h"
#include "ketch/loop/fanout.h"
#include "ketch/mcp/catalog.h"
#include "ketch/mcp/pages.h"
#include "ketch/ops/scrape/page_json.h"

#define URLS_MAX 1000
#define CONCURRENCY_DEFAULT 5
#define CONCURRENCY_MAX 16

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

static struct scrape_options options_of(struct tool_call *call)
{
	struct scrape_options options = {
		.selector = argument_text(call, "selector"),
		.pages = argument_text(call, "pdf_pages"),
		.raw = argument_is_on(call, "raw"),
		.llms_txt = !argument_is_on(call, "no_llms_txt"),
		.no_readers = argument_is_on(call, "no_readers"),
		.archive = argument_is_on(call, "archive"),
		.force_browser = argument_is_on(call, "force_browser"),
		.wait_for = argument_text(call, "wait_for"),
		.cache_use = argument_is_on(call, "no_cache") ? CACHE_BYPASS : CACHE_USE,
		.shaping = pages_shaping(call),
		.tagger = &call->tagger,
		.takes_handles = true,
	};
	struct shaping *shaping = &options.shaping;

	shaping->focus = argument_text(call, "focus");
	shaping->section = argument_text(call, "section");
	shaping->pattern = argument_text(call, "pattern");
	shaping->outline = argument_is_on(call, "outline");
	shaping->links = argument_is_on(call, "links");
	shaping->page = argument_count(call, "page", 0, INT32_MAX);
	shaping->page_tokens = argument_count(call, "page_tokens", 0, INT32_MAX);
	shaping->context_chars = argument_count(call, "context_chars", CONTEXT_DEFAULT_CHARS,
						PART_CONTEXT_MAX_CHARS);
	shaping->cursor = argument_text(call, "cursor");
	shaping->spill = argument_is_on(call, "spill");
	return options;
}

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
	const char *url = argument_text(call, "url");
	AUTO(scraping)
	struct scraping scraping = { call, options_of(call), argument_list(call, "urls") };
	struct scrape_results *pages = &scraping.pages;

	if (!url == !scraping.urls.count)
		return fail(err, ERROR_VALIDATION, "give either url or urls");
	if (scraping.urls.count > URLS_MAX)
		return fail(err, ERROR_VALIDATION,
			    "urls passes the limit of %d; make several calls", URLS_MAX);
	if (url)
		strlist_add(&scraping.urls, url);
	call->client.cache_use = scraping.options.cache_use;
	call->client.patience = scraping.urls.count > 1 ? PATIENCE_FEW_PAGES : PATIENCE_ONE_PAGE;
	*pages = (struct scrape_results){ xcalloc(scraping.urls.count, sizeof(*pages->items)),
					  scraping.urls.count };
	if (!scrape_check(call->config, &scraping.options, pages->count, err) ||
	    !fanout_run(&(struct fanout){ pages->count,
					  argument_count(call, "concurrency", CONCURRENCY_DEFAULT,
							 CONCURRENCY_MAX),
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
		"Read web pages or PDFs as Markdown. For a long page, ask for one part: focus, section, outline, pattern, page or links. "
		"Pages are cached, so asking again is cheap. Only http(s) URLs are fetched, and private addresses only if the operator allows them.",
	.arguments = ARGUMENTS(
		{ "url", ARGUMENT_STRING,
		  "A URL, or the handle of a cached page. Give this or urls" },
		{ "urls", ARGUMENT_STRINGS, "Several; each may fail alone" },
		{ "focus", ARGUMENT_STRING, "Only the sections that best match this phrase" },
		{ "section", ARGUMENT_STRING, "Only the section with this heading or anchor" },
		{ "outline", ARGUMENT_BOOLEAN, "Only the headings, with their sizes" },
		{ "pattern", ARGUMENT_STRING, "Only the matches of this regular expression" },
		{ "context_chars", ARGUMENT_INTEGER, "Around each match (200)" },
		{ "page", ARGUMENT_INTEGER, "Only this page of the text, from 1" },
		{ "page_tokens", ARGUMENT_INTEGER, "The size of such a page (4000)" },
		{ "links", ARGUMENT_BOOLEAN, "Only the links" }, MAX_CHARS_ARGUMENT,
		{ "cursor", ARGUMENT_STRING,
		  "The next_cursor of a result that was cut, to go on from there" },
		{ "spill", ARGUMENT_BOOLEAN,
		  "Also write the uncut text to a file, and give its path" },
		TRIM_ARGUMENT,
		{ "selector", ARGUMENT_STRING, "Convert only what matches this CSS",
		  .flag = "select" },
		{ "pdf_pages", ARGUMENT_STRING, "Such as 3-7", .flag = "pages" },
		{ "raw", ARGUMENT_BOOLEAN, "HTML in place of Markdown", .needs = "mcp_allow_raw" },
		{ "force_browser", ARGUMENT_BOOLEAN, "Run the page's scripts" },
		{ "wait_for", ARGUMENT_STRING, "Run them until this CSS matches" },
		{ "no_cache", ARGUMENT_BOOLEAN },
		{ "no_llms_txt", ARGUMENT_BOOLEAN, "Read a home page, and not its llms.txt" },
		{ "no_readers", ARGUMENT_BOOLEAN,
		  "Read a GitHub or similar page, and not its API" },
		{ "archive", ARGUMENT_BOOLEAN,
		  "If the page is gone, read the Wayback Machine's copy" },
		{ "concurrency", ARGUMENT_INTEGER, "5, at most 16" }, TAG_ARGUMENT),
	.output_properties = LIST_OF(
		"results",
		TEXT("url") "," TEXT("title") "," TEXT("markdown") "," TEXT("raw_html") "," TEXT("source") "," TRUTH("cached") "," COUNT(
			"words") "," EXCERPT_PROPERTIES
				 "," COUNT("page") "," COUNT("total_pages") "," TRUTH("has_more") "," STRINGS("omitted_headings") "," TEXT(
					 "spill_path") "," TEXT("error") "," PROPERTY("diagnosis",
										      "object") "," STRINGS("warnings")),
	.run = run,
};
