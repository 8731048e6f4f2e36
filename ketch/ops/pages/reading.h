/* From a site's answer to the page that the caller asked for, or to the reason that there is none.
 */
#pragma once

#include "ketch/ops/pages/page.h"

/* Sets the page's document, and what is known of how it was got. */
MUST_CHECK bool read_response(struct client *client, const struct page_request *request,
			      struct web_response *response, struct page *page, struct error *err);

/* For a shell, when no browser is configured. */
char *shell_warning(void);
