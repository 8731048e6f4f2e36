/* Has a sandboxed parser turn a body into a document. */
#pragma once

#include "ipc/draft.h"
#include "ipc/parse.h"
#include "ketch/config/config.h"

struct conversion {
	const char *url;	      /* may be NULL */
	const char *content_type;     /* likewise */
	const char *refresh;	      /* the value of a Refresh header; likewise */
	const char *selector;	      /* likewise */
	const char *drop;	      /* likewise */
	const char *pages;	      /* likewise */
	const char *type;	      /* one of format_names, by the user's choice; likewise */
	const struct buf *recognised; /* by OCR; likewise */
	bool skips_documents;
	bool want_source;
	bool want_links;
	bool want_controls; /* among those: the links that may act for a user who is signed in */
	bool want_ids;
	bool want_verdict;
};

/* Starts the parser that a body is likely to need, so that it is ready. Both may be NULL. */
void convert_warm(const char *content_type, const char *url);

/* Refuses a bad selector or bad pages before there is a body. Either may be NULL. */
MUST_CHECK bool convert_check(const char *selector, const char *pages, struct error *err);

MUST_CHECK bool convert_body(const struct config *config, const struct conversion *conversion,
			     const struct buf *body, struct document *doc, struct error *err);

MUST_CHECK bool convert_draft(const struct draft *draft, struct document *doc, struct error *err);

/* Takes the secrets out of every text of a document. Converting does so itself. */
void convert_redact(struct document *doc);

/* Adds a warning of the front's own, redacted and within the limits of a document. */
void convert_warn(struct document *doc, const char *format, ...) PRINTF(2, 3);
