/*
 * Bookmarks what an operation finds or fetches. Each call returns once its bookmarks are on the
 * disk. A failure is reported here, and need not end the operation.
 */
#pragma once

#include "base/document.h"
#include "ketch/common/digest.h"
#include "ketch/config/config.h"
#include "ketch/providers/results.h"

struct tagger {
	const char *tag; /* NULL to bookmark nothing */
	const struct config *config;
	struct strlist failures; /* each distinct message once */

	/* Hears of each URL that was not bookmarked. May be NULL. */
	void (*report)(const struct tagger *tagger, const char *url, const char *message,
		       bool is_new_message);
	void *arg; /* for that */
};

void tagger_release(struct tagger *tagger);
DEFINE_AUTO_RELEASE(tagger)

/* Refuses a bad name, with ERROR_VALIDATION. */
MUST_CHECK bool tagger_check(const struct tagger *tagger, struct error *err);

/* Whatever the tagger, which may be NULL, this also fills gaps in older bookmarks of the URL. */
bool tagger_note_page(struct tagger *tagger, const char *url, const struct document *doc,
		      const struct digest *key, struct error *err);

void tagger_note_hits(struct tagger *tagger, const struct results *hits);
