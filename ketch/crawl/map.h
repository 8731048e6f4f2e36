/* The map operation: a seed in, and the URLs of its folder out, with the titles that are known. */
#pragma once

#include "base/json.h"
#include "ketch/crawl/crawl.h"

struct map_request {
	struct crawl_options *crawl; /* which this adjusts */
	const char *query;	     /* NULL for all URLs, the shallowest first */
	int64_t limit;		     /* 0 for none */
	bool follows_links;	     /* even where lists name the pages */
	int64_t time_limit_ms;	     /* after which it gives what it has; 0 for none */
};

struct map {
	struct crawl crawl;
	const struct place **shown;
	size_t count;
	size_t total;	     /* that were found, or that match the query */
	bool has_sitemap;    /* which named some of them */
	const char *stopped; /* as in struct crawl */
	struct strlist warnings;
	struct error first_failure, outcome;
};

void map_release(struct map *map);
DEFINE_AUTO_RELEASE(map)

/* Trouble that leaves some URLs to show becomes a warning. */
MUST_CHECK bool map_run(struct map *map, struct client *client, const struct map_request *request,
			struct error *err);

/* {root, sources, total, failed?, stopped?} */
json_object *map_facts(const struct map *map);

/* An array of {url, title?}, of which the text takes about `max_bytes` at most. */
json_object *map_urls(const struct map *map, size_t max_bytes);
