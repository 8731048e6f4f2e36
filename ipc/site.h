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

struct llms_txt_request {
	char *url;
	struct buf text;
};
DECLARE_RECORD(llms_txt_request)

struct llms_txt_reply {
	struct buf rows; /* a URL and a title for each link, packed as in base/packed.h */
	bool is_cut;	 /* as a sitemap may be */
};
DECLARE_RECORD(llms_txt_reply)

/* Answered with a url_ranking. */
struct url_rank_request {
	char *query;
	struct buf rows; /* a path and a title for each URL, packed */
};
DECLARE_RECORD(url_rank_request)

struct url_ranking {
	struct buf order; /* the places of those that match, from 0, packed */
};
DECLARE_RECORD(url_ranking)
