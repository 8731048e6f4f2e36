/* The crawl operation: a seed in, and the pages of its site out, as each is ready. */
#pragma once

#include "ketch/crawl/ledger.h"
#include "ketch/ops/pages/scrape.h"
#include "ketch/shard.h"

struct crawl_options {
	const char *seed;
	int64_t depth, concurrency;
	int64_t max_pages; /* 0 for no limit */
	bool sitemap;
	struct strlist allow, deny;
	struct shard shard;
	enum cache_use cache_use;
	struct shaping shaping;
	struct tagger *tagger; /* may be NULL */
};

void crawl_options_release(struct crawl_options *options);
DEFINE_AUTO_RELEASE(crawl_options)

/* `page` may take all of the result but its outcome. These run on the crawl's tasks, so one that
 * waits may be entered again. False ends the crawl. */
struct crawl_observer {
	bool (*page)(void *arg, struct scrape_result *page, enum lead lead, struct error *err);
	void (*failure)(void *arg, const char *url, const struct error *cause);
	void (*warning)(void *arg, const char *message);
	bool (*progress)(void *arg, struct error *err); /* the ledger has changed */
	void *arg;
};

struct crawl {
	struct client *client;
	const struct crawl_options *options;
	struct crawl_observer observer;
	struct url seed;
	struct ledger ledger;

	int64_t visiting;   /* each may yield a page */
	int64_t tagging;    /* visits that only wait for the disk */
	int64_t delivering; /* pages that the observer holds, and that the ledger is yet to count */
	/* URLs left out. */
	int64_t traps;
	int64_t strays; /* of a sitemap, on another host */
	int64_t redacted;
	bool has_read_sitemap;
	struct error sitemap_failure; /* the last */
	struct error halt;	      /* no more visits begin, and those under way end first */
	struct error fatal;
};

/* Checks the options, which must outlive the crawl, and fetches nothing. */
MUST_CHECK bool crawl_open(struct crawl *crawl, struct client *client,
			   const struct crawl_options *options, struct error *err);
void crawl_release(struct crawl *crawl);
DEFINE_AUTO_RELEASE(crawl)

/* A page that fails is the observer's to report, and does not fail the crawl. */
MUST_CHECK bool crawl_run(struct crawl *crawl, const struct crawl_observer *observer,
			  struct error *err);

/* Whether max_pages leaves room for another page, besides that many which may be under way. */
bool crawl_has_room(const struct crawl *crawl, int64_t under_way);
