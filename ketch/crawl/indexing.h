/* The index operation: crawls a folder to its end, and keeps its pages as a library. */
#pragma once

#include "ketch/crawl/crawl.h"
#include "ketch/ops/search/libraries.h"
#include "ketch/ops/search/package_docs.h"

struct indexing {
	/* Set by the caller, and borrowed. */
	struct client *client;
	struct crawl_options *options; /* which this adjusts */
	const char *name;	       /* NULL for the package's, or else the folder's */
	bool keeps_unseen; /* pages that an earlier run added, and this one does not find */

	struct package_docs package;
	struct crawl crawl;
	struct library_entry library; /* without a name until the first page is stored */
	struct buf former_keys;	      /* of its pages before this run */
	bool is_opening;	      /* while those are being read */
	int64_t failures;
	bool has_missed_pages; /* one of those was not simply gone */
	bool may_get_more;     /* and one might not fail another time */
	struct error first_failure;
	struct findings notes; /* only its warnings */
};

void indexing_release(struct indexing *indexing);
DEFINE_AUTO_RELEASE(indexing)

/* Sets the options' seed from a URL or a package, which must outlive this. */
MUST_CHECK bool indexing_aim(struct indexing *indexing, const char *target, struct error *err);

/* What was stored stays in the library, even on failure. */
MUST_CHECK bool indexing_run(struct indexing *indexing, struct error *err);

/* The name that the library has, or would have with this root. */
char *indexing_name(const struct indexing *indexing, const char *root);
