/* What a page is cached under. page_key() itself is declared in page.h, for other folders. */
#pragma once

#include "ketch/ops/pages/page.h"

/* The URL from which its handle is made. */
char *page_name(const struct page_request *request);

/* A key holds only its own origin's headers, so it cannot stand for a way through another's. */
bool page_meets_other_headers(const struct client *client, const struct page *page,
			      const struct url *asked);
