/* Where a scraped page comes from: a reader, else its site, else the archive if asked for. */
#pragma once

#include "ketch/ops/pages/page.h"

/* In place of page_load(). */
MUST_CHECK bool sources_load(struct client *client, const struct page_request *request,
			     struct page *page, struct page_outcome *outcome, struct error *err);

/* Whether this client may see a cached page that a provider gave. */
MUST_CHECK bool sources_check_reach(const struct client *client, const struct page *page,
				    struct error *err);

/* Whether a cached page came from a source that a request accepts. */
bool sources_can_serve(const struct client *client, const struct page *page,
		       const struct page_request *request);
