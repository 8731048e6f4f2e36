#include "base/alloc.h"
#include "ketch/loop/fanout.h"
#include "ketch/ops/search/search.h"

#define HITS_AT_ONCE 10

struct scraping {
	struct client *client;
	const struct scrape_options *options;
	json_object *hits;
	struct scrape_results *pages;
};

void search_put_page(json_object *hit, const struct scrape_result *page)
{
	if (!page->body.len)
		return;
	json_put_optional(hit, "fetched_url", page->fetched_url);
	json_put(hit, "content", json_new_text(buf_span(&page->body)));
	if (page->source)
		excerpt_describe(&page->excerpt, hit, false);
}

static size_t scrape_hit(void *arg, size_t index)
{
	const struct scraping *scraping = arg;
	struct scrape_result *page = &scraping->pages->items[index];
	json_object *hit = json_object_array_get_idx(scraping->hits, index);

	scrape_url(scraping->client, scraping->options, json_text(hit, "url"), page);
	search_put_page(hit, page);
	return 0;
}

bool search_scrape(struct client *client, const struct scrape_options *options, int64_t top,
		   struct findings *findings, struct scrape_results *pages, struct error *err)
{
	struct scraping scraping = { client, options, findings->results, pages };

	client->patience = PATIENCE_FEW_PAGES;
	pages->count = MIN(json_length(findings->results), (size_t)top);
	pages->items = xcalloc(pages->count, sizeof(*pages->items));
	return fanout_run(&(struct fanout){ pages->count, HITS_AT_ONCE, &scraping, scrape_hit },
			  err);
}
