/*
 * Config `extractors`: whose text of a page is used. Wherever ours stands in that chain, the page
 * is fetched first, since only that shows whether its host is private and whether it is refused.
 */
#pragma once

#include "ketch/ops/pages/third_party.h"

/* The settings that decide the text, for the key in the cache. NULL if ours alone is used. */
char *extractors_key_part(const struct config *config);

/* In place of read_response(). */
MUST_CHECK bool extractors_read(struct client *client, const struct page_request *request,
				struct web_response *response, struct page *page,
				struct error *err);
