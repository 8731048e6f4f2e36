/* Reads a sitemap: a urlset, an index, RSS, Atom or plain text, each perhaps in gzip. */
#pragma once

#include "base/buf.h"
#include "base/error.h"

struct sitemap {
	bool is_index;
	bool is_cut;	 /* at LINKS_MAX */
	bool ends_early; /* before its last end tag */
};

/* Adds absolute URLs, each ended by LF. Fails with ERROR_NOT_FOUND for an HTML page. */
MUST_CHECK bool sitemap_read(struct span body, const char *url, struct buf *links,
			     struct sitemap *sitemap, struct error *err);
