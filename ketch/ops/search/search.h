/* The search operation: one provider, a chain of them, or several at once. */
#pragma once

#include "ketch/ops/scrape/scrape.h"
#include "ketch/ops/search/findings.h"

enum search_mode { SEARCH_BACKEND, SEARCH_MULTI, SEARCH_RANDOM };

struct search_request {
	struct query query;
	enum search_mode mode;
	const char *backend;  /* NULL for config backend */
	struct strlist names; /* for the other modes; empty for all */
	const char *searxng_url;
	enum cache_use cache_use;
};

void search_request_release(struct search_request *request);
DEFINE_AUTO_RELEASE(search_request)

/* Each checks a filter as typed, and fails with ERROR_VALIDATION. NULL leaves the filter unset. */
MUST_CHECK bool search_add_sites(struct strlist *sites, const char *hosts, struct error *err);
MUST_CHECK bool search_set_language(struct filters *filters, const char *tag, struct error *err);
MUST_CHECK bool search_set_country(struct filters *filters, const char *code, struct error *err);

MUST_CHECK bool search_run(struct client *client, const struct search_request *request,
			   struct findings *findings, struct error *err);

/* Puts a page's text, and what describes its cut, into its hit. */
void search_put_page(json_object *hit, const struct scrape_result *page);

/* Fetches up to `top` hits side by side, and puts the text of each that succeeds into its
 * `content`. */
MUST_CHECK bool search_scrape(struct client *client, const struct scrape_options *options,
			      int64_t top, struct findings *findings, struct scrape_results *pages,
			      struct error *err);

/* Marks each hit whose page failed or had warnings, and warns of the failures. */
void search_account_for_pages(struct findings *findings, const struct scrape_results *pages);
