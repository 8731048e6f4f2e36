/* Gets one page as a document: from the cache, by revalidation, or whole. */
#pragma once

#include "ipc/pages.h"
#include "ketch/ops/client.h"

enum cache_use {
	CACHE_USE,
	CACHE_BYPASS, /* neither read nor write */
	CACHE_ONLY,   /* fresh or not; a miss is ERROR_NOT_FOUND */
};

struct page_request {
	const struct url *url;
	const char *selector; /* needs CACHE_BYPASS */
	const char *pages;    /* of a PDF */
	bool want_source;
	bool want_links;
	enum cache_use cache_use;
};

/* Sets *cached if the server did not have to send the page. */
MUST_CHECK bool page_load(struct client *client, const struct page_request *request,
			  struct page *page, bool *cached, struct error *err);

/* The same for the llms.txt at a URL's origin. Fails if there is none. */
MUST_CHECK bool page_load_llms_txt(struct client *client, const struct page_request *request,
				   struct page *page, bool *cached, struct error *err);
