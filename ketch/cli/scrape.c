#include "ketch/cli/commands.h"
#include "ketch/cli/flags.h"
#include "ketch/cli/pages.h"
#include "ketch/cli/tagging.h"
#include "ketch/cli/url_list.h"
#include "ketch/ops/pages/handle.h"
#include "ketch/shard.h"

static const struct flag flag_raw = { "raw", .help = "Print the HTML in place of Markdown" };
static const struct flag flag_no_llms_txt = {
	"no-llms-txt", .help = "Read a site's home page, and not its llms.txt"
};
static const struct flag flag_force_browser = {
	"force-browser", .help = "Render every page, and not only those that need it"
};
static const struct flag flag_wait_for = { "wait-for", FLAG_STRING, "SELECTOR",
					   "Render, and wait until an element matches" };
static const struct flag flag_no_readers = {
	"no-readers", .help = "Fetch the page itself, and not its site's API"
};
static const struct flag flag_archive = {
	"archive", .help = "Read the Wayback Machine's copy of a page that is gone"
};

struct scraping {
	struct client *client;
	struct scrape_options options;
	const struct strlist *urls;
};

static void get(void *arg, size_t index, struct scrape_result *result)
{
	const struct scraping *scraping = arg;

	scrape_url(scraping->client, &scraping->options, scraping->urls->items[index], result);
}

/* A list in which nothing is a URL is some other file, and one message says so best. */
static bool name_urls(struct client *client, const struct strlist *urls, bool takes_handles,
		      struct error *err)
{
	AUTO(url) struct url first = { 0 };
	size_t valid = 0;

	for (size_t i = 0; i < urls->count; i++)
		valid += client_name(client, urls->items[i]) ||
			 (takes_handles && is_handle(urls->items[i]));
	return valid > 0 || client_locate(client, urls->items[0], &first, NULL, err);
}

static void keep_share(struct strlist *urls, const struct shard *shard)
{
	AUTO(strlist) struct strlist all = TAKE(*urls);

	for (size_t i = 0; i < all.count; i++)
		if (shard_holds(shard, all.items[i]))
			strlist_add_owned(urls, TAKE(all.items[i]));
}

static bool run(struct invocation *invocation, struct error *err)
{
	bool is_open = invocation->command == &open_command;
	AUTO(client) struct client client = { 0 };
	AUTO(tagger) struct tagger tagger = { 0 };
	AUTO(strlist) struct strlist urls = { 0 };
	struct scraping scraping = {
		.client = &client,
		.options.selector = flag_value(invocation, &flag_select),
		.options.pages = flag_value(invocation, &flag_pages),
		.options.force_browser = flag_is_on(invocation, &flag_force_browser),
		.options.wait_for = flag_value(invocation, &flag_wait_for),
		.options.raw = flag_is_on(invocation, &flag_raw),
		.options.llms_txt = !flag_is_on(invocation, &flag_no_llms_txt),
		.options.skips_hash = !invocation->json,
		.options.no_readers = flag_is_on(invocation, &flag_no_readers),
		.options.archive = flag_is_on(invocation, &flag_archive),
		.options.shaping = flags_shaping(invocation),
		.options.tagger = &tagger,
		.options.takes_handles = is_open,
		.options.names_handles = is_open,
		.urls = &urls,
	};
	struct shard shard;
	bool is_list;

	if (!tagging_open(&tagger, invocation, err) ||
	    !flags_cache_use(invocation, &scraping.options.cache_use, err) ||
	    !shard_parse(&shard, flag_text(invocation, &flag_shard), err) ||
	    !url_list_read(&invocation->args, &urls, &is_list, err) ||
	    !scrape_check(&invocation->config, &scraping.options, urls.count, err) ||
	    !client_open(&client, &invocation->config, err) ||
	    !name_urls(&client, &urls, is_open, err))
		return false;

	keep_share(&urls, &shard);
	scraping.options.cache_use = is_open ? CACHE_ONLY : scraping.options.cache_use;
	client.cache_use = scraping.options.cache_use;

	struct page_source source = {
		.count = urls.count,
		/* In the Go ketch's shapes, a list of one is a single page. */
		.is_batch = shard.count ||
			    (config_is_chosen(&invocation->config, "json_style") ? urls.count > 1
										 : is_list),
		.raw = scraping.options.raw,
		.get = get,
		.arg = &scraping,
	};

	return pages_print(invocation, &source, err);
}

const struct command scrape_command = {
	.name = "scrape",
	.args_usage = "[URL... | FILE | JSON-ARRAY]",
	.summary = "Turn web pages into Markdown",
	.details = "A file, or stdin, has one URL on each line. In a batch a page that fails\n"
		   "costs a warning, and the others are printed in the order given.\n",
	.examples = EXAMPLES(
		"ketch scrape https://example.com",
		"ketch scrape --json --max-chars 4000 https://example.com/a https://example.com/b",
		"ketch scrape --select 'table.prices' https://example.com/plans",
		"ketch scrape --fail urls.txt"),
	.flags = FLAGS(&flag_select, &flag_pages, &flag_raw, READING_FLAGS, &flag_extract_mode,
		       &flag_quiet, &flag_no_llms_txt, &flag_no_readers, &flag_archive,
		       &flag_force_browser, &flag_wait_for, &flag_no_cache, &flag_offline,
		       &flag_concurrency, &flag_shard, &flag_fail, &flag_tag, &flag_cookie_file,
		       &flag_user_agent, &flag_allow_private_hosts),
	.max_args = ANY_NUMBER,
	.run = run,
};

const struct command open_command = {
	.name = "open",
	.args_usage = "(HANDLE | URL)...",
	.summary = "Read a cached page, or a part of it, without the network",
	.details =
		"The flags that were part of the scrape, such as --cookie-file, must be the same.\n",
	.examples = EXAMPLES("ketch open --outline docs.python.org~3a1f9c2b5e6f",
			     "ketch open --section Install https://example.com/guide"),
	.flags = FLAGS(READING_FLAGS, &flag_pages, &flag_raw, &flag_extract_mode, &flag_quiet,
		       &flag_no_llms_txt, &flag_fail, &flag_tag, &flag_cookie_file,
		       &flag_user_agent, &flag_allow_private_hosts),
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.run = run,
};
