/* Has a sandboxed parser turn a body into a document, and shapes the document for output. */
#pragma once

#include "ipc/parse.h"
#include "ketch/config/config.h"

struct conversion {
	const char *url;	  /* may be NULL */
	const char *content_type; /* likewise */
	const char *selector;	  /* likewise */
	const char *pages;	  /* of a PDF; likewise */
	bool want_source;
	bool want_links;
	bool want_verdict;
};

struct shaping {
	bool trim;
	int64_t max_chars; /* 0 or less for no limit */
};

/* Starts the parser that most bodies need, so that it is ready when one arrives. */
void convert_warm(void);

/* Refuses a bad selector or bad pages before there is a body. Either may be NULL. */
MUST_CHECK bool convert_check(const char *selector, const char *pages, struct error *err);

MUST_CHECK bool convert_body(const struct config *config, const struct conversion *conversion,
			     const struct buf *body, struct document *doc, struct error *err);

/* Leaves the text as it is to be printed. */
MUST_CHECK bool convert_shape(const struct shaping *shaping, struct buf *text, struct error *err);
