/* The summary that a site may offer to models in place of its front page. */
#pragma once

#include "ketch/ops/pages/page.h"

/* As page_load(), for the llms.txt at a URL's origin. Fails if there is none. */
MUST_CHECK bool llms_txt_load(struct client *client, const struct page_request *request,
			      struct page *page, struct page_outcome *outcome, struct error *err);

/* The same for the one at this very URL, which may be that of a folder. */
MUST_CHECK bool llms_txt_load_at(struct client *client, const struct url *url,
				 enum cache_use cache_use, struct page *page,
				 struct page_outcome *outcome, struct error *err);
