/* The steps of a crawl, which only crawl.c and they themselves call. False ends the crawl. */
#pragma once

#include "ketch/crawl/crawl.h"

/* Each finishes a place that has been taken. */
MUST_CHECK bool visit_page(struct crawl *crawl, struct place *place, struct error *err);
MUST_CHECK bool visit_sitemap(struct crawl *crawl, struct place *place, struct error *err);

/* Reads the seed as a sitemap, or else finds those of its site. */
MUST_CHECK bool seed_from_sitemaps(struct crawl *crawl, struct error *err);

/* Parses a URL of the frontier, and gives it the seed's password if they share an origin. */
MUST_CHECK bool crawl_address(const struct crawl *crawl, const char *text, struct url *url,
			      struct error *err);

/* Turns a link into the form that the frontier keeps. False if it is no URL. */
MUST_CHECK bool crawl_locate(const struct crawl *crawl, const char *link, struct url *url);

/* True if the other pages would fail alike. The place stays unfinished, for a resumed crawl. */
bool crawl_halts_at(struct crawl *crawl, struct place *place, const struct error *cause);

/* Whether a URL is in scope and can be a page. Counts one that redaction has spoilt. */
bool crawl_wants(struct crawl *crawl, const struct url *url);

/* Tells the observer, unless the cause is a cancellation. */
MUST_CHECK bool crawl_report(struct crawl *crawl, const char *url, const struct error *cause,
			     struct error *err);
