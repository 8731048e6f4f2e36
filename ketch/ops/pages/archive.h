/* Reads the Wayback Machine's copy of a page that is gone. */
#pragma once

#include "ketch/ops/pages/third_party.h"

/* `page` holds the hops by which the page was found to be gone. Messages do not name the archive.
 */
MUST_CHECK bool archive_read(struct client *client, const struct page_request *request,
			     struct page *page, struct page_outcome *outcome, struct error *err);
