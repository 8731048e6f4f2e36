/* Has ketch-extract read the files in which a site describes itself. */
#pragma once

#include "base/robots.h"
#include "ipc/record.h"

#define ROBOTS_AGENTS_MAX 16

DECLARE_RECORD(robots_group)

struct robots_request {
	char *url;
	struct strlist agents; /* only the first falls back on the groups for "*" */
	struct buf body;
};
DECLARE_RECORD(robots_request)

struct robots_reply {
	struct records groups; /* one for each agent */
	struct buf sitemaps;   /* URLs, each ended by LF */
};
DECLARE_RECORD(robots_reply)

struct sitemap_request {
	char *url;
	struct buf body;
};
DECLARE_RECORD(sitemap_request)

struct sitemap_reply {
	bool is_index;	  /* so the links lead to sitemaps */
	struct buf links; /* URLs, each ended by LF */
	bool is_cut;	  /* it lists more than LINKS_MAX, and these are the first */
	bool ends_early;  /* the file is cut off, and may have listed more */
};
DECLARE_RECORD(sitemap_reply)
