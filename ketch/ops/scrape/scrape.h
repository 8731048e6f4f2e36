/* The scrape operation: a URL in, and its text out, ready to print. */
#pragma once

#include "ketch/common/digest.h"
#include "ketch/ops/convert/convert.h"
#include "ketch/ops/output/shaping.h"
#include "ketch/ops/pages/page.h"
#include "ketch/ops/tags/tagger.h"

struct scrape_options {
	const char *selector;
	const char *drop; /* a selector too */
	const char *pages;
	const char *type;	     /* one of format_names, or NULL */
	const char *wait_for;	     /* implies force_browser */
	struct page_actions actions; /* likewise */
	bool force_browser;
	bool raw;
	bool llms_txt;
	bool no_readers;
	bool archive;	    /* if the page is gone */
	bool skips_hash;    /* for output that does not show it */
	bool takes_handles; /* in place of URLs, to read from the cache */
	bool names_handles; /* as client_trust_host_of() does a URL */
	enum cache_use cache_use;
	struct shaping shaping;
	struct tagger *tagger; /* may be NULL */
};

/* Also what the extract operation yields, which leaves out all that concerns fetching. */
struct scrape_result {
	char *url;	   /* as given, less any password */
	char *fetched_url; /* if a rewrite changed it */
	char *out_path;	   /* of the file that it was written to */
	char *path;	   /* of a local file */
	struct error error;
	struct error tag_error; /* why the page, though read, has no bookmark */
	bool fails_batch;	/* the error decides the exit status even of a batch */

	struct page page; /* its text has moved to `body` */
	struct buf body;
	struct excerpt excerpt;
	char *handle;
	const char *source;
	struct page_outcome outcome;
	struct digest content_hash;
};

void scrape_result_release(struct scrape_result *result);
DEFINE_AUTO_RELEASE(scrape_result)

struct scrape_results {
	struct scrape_result *items;
	size_t count;
};

void scrape_results_release(struct scrape_results *results);

/* Refuses options that conflict, a bad selector or a missing browser, before anything is fetched.
 */
MUST_CHECK bool scrape_check(const struct config *config, const struct scrape_options *options,
			     size_t url_count, struct error *err);

/* A failure is left in result->error. */
void scrape_url(struct client *client, const struct scrape_options *options, const char *url,
		struct scrape_result *result);

/* The last step of that, for a page that was loaded some other way: makes its body. */
MUST_CHECK bool scrape_present(struct scrape_result *result, const struct scrape_options *options,
			       struct error *err);

/* Where a redirect ended, or NULL if there was none. */
const char *scrape_final_url(const struct scrape_result *result);

/* Whether an onion service gave the page. */
bool scrape_is_onion(const struct scrape_result *result);
