#include "ketch/mcp/crawl.h"

#include "base/alloc.h"
#include "ketch/crawl/account.h"
#include "ketch/crawl/map.h"
#include "ketch/crawl/options.h"
#include "ketch/loop/task.h"
#include "ketch/mcp/catalog.h"
#include "ketch/mcp/index_jobs.h"
#include "ketch/mcp/pages.h"
#include "ketch/ops/pages/refusal.h"
#include "ketch/ops/scrape/page_json.h"

#define PAGES_USUAL 30
#define PAGES_MAX 100
#define URLS_USUAL 100
#define URLS_MAX 1000
#define FAILURES_MAX 100
#define TIME_LIMIT_MS (3 * MINUTE_MS)

struct crawling {
	struct tool_call *call;
	struct crawl crawl;
	struct scrape_results pages;
	json_object *failures;
	struct error outcome;
};

static void crawling_release(struct crawling *crawling)
{
	crawl_release(&crawling->crawl);
	scrape_results_release(&crawling->pages);
	json_object_put(crawling->failures);
	error_release(&crawling->outcome);
}
DEFINE_AUTO_RELEASE(crawling)

static bool on_page(void *arg, struct scrape_result *page, enum lead lead, struct error *err)
{
	struct crawling *crawling = arg;
	struct tool_call *call = crawling->call;
	struct scrape_result *kept = &crawling->pages.items[crawling->pages.count++];

	*kept = TAKE(*page);
	call->progress(call->arg, (int64_t)crawling->pages.count,
		       crawling->crawl.options->max_pages);
	return true;
}

static void on_failure(void *arg, const struct place *place, const struct error *cause)
{
	struct crawling *crawling = arg;

	if (json_length(crawling->failures) == FAILURES_MAX) {
		tool_warn(crawling->call, ERROR_UPSTREAM, "more pages failed than are listed");
		return;
	}

	json_object *failure = account_failure(place, cause);

	refusal_put_diagnosis(failure, cause);
	json_append(crawling->failures, failure);
}

static void on_warning(void *arg, const char *message)
{
	tool_warn(((struct crawling *)arg)->call, ERROR_UPSTREAM, message);
}

static bool on_progress(void *arg, struct error *err)
{
	return true;
}

static void crawl_in_time(void *arg)
{
	struct crawling *crawling = arg;
	struct crawl_observer observer = { on_page, on_failure, on_warning, on_progress, crawling };

	task_cancel_at(monotonic_ms() + TIME_LIMIT_MS, "the crawl's time is up");
	if (crawl_run(&crawling->crawl, &observer, &crawling->outcome))
		error_release(&crawling->outcome);
}

static void describe(const struct crawling *crawling)
{
	static const char *const told[] = { "skipped", "unvisited", "stopped" };
	AUTO(json) json_object *account = json_new_object();
	json_object *result = crawling->call->result, *pages = json_new_array();

	pages_share_limit(crawling->call, crawling->pages.items, crawling->pages.count);
	for (size_t i = 0; i < crawling->pages.count; i++)
		json_append(pages, page_json(&crawling->pages.items[i], PAGE_BRIEF));
	json_put(result, "pages", pages);
	if (json_length(crawling->failures))
		json_put(result, "errors", json_object_get(crawling->failures));
	/* A model pays for every word, and `errors` is a list here. */
	account_put(account, &crawling->crawl);
	FOR_EACH(key, told)
		if (json_object_get_boolean(json_member(account, *key)))
			json_put(result, *key, json_object_get(json_member(account, *key)));
	if (json_member(result, "skipped"))
		json_put(result, "skipped_by_reason",
			 json_object_get(json_member(account, "skipped_by_reason")));
}

int64_t crawl_tool_limit(struct tool_call *call, int64_t usual, int64_t most)
{
	int64_t wanted = given_number(&call->given, "max-pages") ?: usual ?: most;

	if (wanted > most)
		tool_warn_of_lowering(call, option_name("max-pages"), most);
	return MIN(wanted, most);
}

static bool give_pages(struct tool_call *call, struct error *err)
{
	AUTO(crawl_options) struct crawl_options options = { 0 };

	if (!crawl_options_read(&options, &call->given, call->config, err))
		return false;
	options.seed = given_text(&call->given, "url");
	options.tagger = &call->tagger;
	options.max_pages = crawl_tool_limit(call, PAGES_USUAL, PAGES_MAX);

	AUTO(crawling)
	struct crawling crawling = {
		call, .pages = { xcalloc((size_t)options.max_pages, sizeof(struct scrape_result)) },
		.failures = json_new_array()
	};
	const struct error *outcome = &crawling.outcome;

	if (!crawl_open(&crawling.crawl, &call->client, &options, err))
		return false;
	task_join(task_start(crawl_in_time, &crawling));
	if (!task_check(err))
		return false;
	if (outcome->kind && outcome->kind != ERROR_CANCELLED) {
		if (!crawling.pages.count)
			return fail_as(err, outcome);
		tool_warn(call, outcome->kind, outcome->message);
	}
	describe(&crawling);
	return true;
}

static bool give_urls(struct tool_call *call, struct error *err)
{
	AUTO(crawl_options) struct crawl_options options = { 0 };
	AUTO(map) struct map map = { 0 };
	struct map_request request = { &options, given_text(&call->given, "query"),
				       crawl_tool_limit(call, URLS_USUAL, URLS_MAX),
				       .time_limit_ms = TIME_LIMIT_MS };

	if (!crawl_options_read(&options, &call->given, call->config, err))
		return false;
	options.seed = given_text(&call->given, "url");
	options.shaping = (struct shaping){ 0 };
	options.max_pages = config_number(call->config, "mcp_index_max_pages");
	if (!given_text(&call->given, "depth"))
		options.depth = DEPTH_ALL;
	if (!map_run(&map, &call->client, &request, err))
		return false;
	json_object_put(call->result);
	call->result = map_facts(&map);
	json_put(call->result, "urls",
		 map_urls(&map, (size_t)config_number(call->config, "mcp_max_chars")));
	for (size_t i = 0; i < map.warnings.count; i++)
		tool_warn(call, ERROR_UPSTREAM, map.warnings.items[i]);
	if (json_length(json_member(call->result, "urls")) < map.count)
		tool_warn(call, ERROR_PRECONDITION, "the list was cut to fit config mcp_max_chars");
	return true;
}

static bool run(struct tool_call *call, struct error *err)
{
	int64_t output = given_number(&call->given, "output");

	if (output != OUTPUT_URLS && given_text(&call->given, "query"))
		return fail(err, ERROR_VALIDATION, "%s ranks URLs, so it needs %s urls",
			    option_name("query"), option_name("output"));
	if (output == OUTPUT_URLS && call->tagger.tag)
		return fail(err, ERROR_VALIDATION, "%s urls bookmarks nothing; leave out %s",
			    option_name("output"), option_name("tag"));
	if (output == OUTPUT_INDEX)
		return index_job_attend(call, err);
	return output == OUTPUT_URLS ? give_urls(call, err) : give_pages(call, err);
}

const struct tool crawl_tool = {
	.name = "crawl",
	.purpose = "read or list the pages of one site, or index them for docs",
	.description =
		"Read the pages of one site, by its links or its sitemap, for up to 3 minutes. It obeys robots.txt. "
		"Only http(s) URLs are fetched, and private addresses only if the operator allows them.",
	.options = crawl_option_table,
	.output = MEMBERS(
		{ "pages", "array",
		  MEMBERS({ "url", "string" }, { "title", "string" }, { "markdown", "string" },
			  EXCERPT_MEMBERS) },
		{ "errors", "array", MEMBERS({ "url", "string" }, { "error", "string" }) },
		{ "urls", "array", MEMBERS({ "url", "string" }) }, { "library", "string" },
		{ "skipped", "integer" }, { "unvisited", "integer" }, { "stopped", "string" }),
	.run = run,
};
