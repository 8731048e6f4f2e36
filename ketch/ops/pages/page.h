/* Gets one page as a document: from the cache, by revalidation, or whole. */
#pragma once

#include "ketch/ops/net/web.h"

/* How the warning on a shell starts. It follows the URL with no colon, as wrappers expect. */
#define SHELL_WARNING "appears JS-rendered"

struct page_request {
	const struct url *url;
	const char *selector; /* needs CACHE_BYPASS */
	const char *pages;    /* in a format that has pages */
	const char *wait_for; /* needs force_browser */
	bool force_browser;
	bool no_readers;
	bool archive;
	bool want_source;
	bool want_links;
	bool keeps_links; /* for later, if the page has to be fetched anyway */
	enum cache_use cache_use;
	bool must_store; /* trouble with the cache fails the page, and with EXTENT_RUN */
	struct redirect_guard guard;
	/* Given the guard's `arg`, says whether to cache the page also where a redirect ended. */
	bool (*claims_target)(void *arg, const struct url *target);
	const char *stands_for; /* the URL whose handle it takes, if not its own */
};

/* Against what the cache held. */
enum novelty { PAGE_NEW, PAGE_CHANGED, PAGE_UNCHANGED };

struct page_outcome {
	struct digest key; /* in the cache; set on failure too */
	bool cached;	   /* the server did not have to send the page */
	enum novelty novelty;
	bool depends_on_way; /* so it cannot stand for the URL at which it ended */
};

struct digest page_key(const struct client *client, const struct page_request *request);

/* Names a page that was just got, for its handle, and caches it unless the request says not to. */
void page_keep(const struct client *client, const struct page_request *request,
	       const struct digest *key, struct page *page);

/* If the site refuses, `page` is left with the hops that led to that, and any frameset's links. */
MUST_CHECK bool page_load(struct client *client, const struct page_request *request,
			  struct page *page, struct page_outcome *outcome, struct error *err);

/* Would this client have been allowed every request that went into a cached page? */
MUST_CHECK bool page_check_reach(const struct client *client, const struct page *page,
				 struct error *err);

/* How a loaded page's text was got, as `source` in JSON. */
const char *page_source_name(const struct page *page);

/* As page_load(), for the llms.txt at a URL's origin. Fails if there is none. */
MUST_CHECK bool page_load_llms_txt(struct client *client, const struct page_request *request,
				   struct page *page, struct page_outcome *outcome,
				   struct error *err);
