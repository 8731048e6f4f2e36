/* Puts a page that was just got into the cache. */
#pragma once

#include "ketch/ops/pages/page.h"

enum novelty page_novelty(const struct page *page, const struct page *old);

/* Names it for its handle, and caches it if the request allows. Fails only with `must_store`. */
MUST_CHECK bool page_store(const struct client *client, const struct page_request *request,
			   struct page *page, struct page_outcome *outcome, struct error *err);
