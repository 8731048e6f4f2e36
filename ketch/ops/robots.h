/* Gets a site's robots.txt, and applies it as config `robots` says. */
#pragma once

#include "ketch/ops/client.h"

enum robots_mode { ROBOTS_OFF, ROBOTS_CRAWL, ROBOTS_ALWAYS, ROBOTS_STRICT };

/* A URL that it forbids fails with REFUSAL_ROBOTS. Sets the gap that it asks for, or 0. */
MUST_CHECK bool robots_check(struct client *client, const struct url *url, int64_t *crawl_delay_ms,
			     struct error *err);

/* Adds the sitemaps that it names, whatever the mode, each ended by LF. */
MUST_CHECK bool robots_add_sitemaps(struct client *client, const struct url *url,
				    struct buf *sitemaps, struct error *err);
