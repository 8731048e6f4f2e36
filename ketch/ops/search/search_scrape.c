#include "base/alloc.h"
#include "ketch/loop/fanout.h"
#include "ketch/ops/search/search.h"

#define HITS_AT_ONCE 10

struct scraping {
	struct client *client;
	const struct scrape_options *options;
	struct findings *findings;
};

static size_t scrape_hit(void *arg, size_t index)
{
	const struct scraping *scraping = arg;

	scrape_url(scraping->client, scraping->options,
		   scraping->findings->results.items[index].url,
		   &scraping->findings->pages.items[index]);
	return 0;
}

bool search_scrape(struct client *client, const struct scrape_options *options, int64_t top,
		   struct findings *findings, struct error *err)
{
	struct scraping scraping = { client, options, findings };
	struct scrape_results *pages = &findings->pages;

	client->patience = PATIENCE_FEW_PAGES;
	pages->count = MIN(findings->results.count, (size_t)top);
	pages->items = xcalloc(pages->count, sizeof(*pages->items));
	return fanout_run(&(struct fanout){ pages->count, HITS_AT_ONCE, &scraping, scrape_hit },
			  err);
}

void search_warn_of_failed_pages(struct findings *findings)
{
	size_t failed = 0;

	for (size_t i = 0; i < findings->pages.count; i++)
		failed += findings->pages.items[i].error.kind != ERROR_NONE;
	if (failed)
		warnings_add(
			&findings->warnings, WARN_PARTIAL_RESULTS,
			"%zu of %zu pages could not be fetched; such a hit has an `error`, and any `content` of it is the provider's",
			failed, findings->pages.count);
}
