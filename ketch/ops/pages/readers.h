/* Reads a page through its site's API. */
#pragma once

#include "ketch/ops/pages/third_party.h"

/* The reader that is in use for a request, or NULL. */
const struct provider *reader_for(const struct client *client, const struct page_request *request);

/* Who is asking, if that decides what a reader gives; else empty. For the key in the cache. */
struct digest reader_key_part(const struct config *config, const struct url *url);

MUST_CHECK bool reader_read(struct client *client, const struct provider *reader,
			    const struct page_request *request, struct page *page,
			    struct page_outcome *outcome, struct error *err);
