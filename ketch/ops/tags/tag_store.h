/*
 * The tag index, as the front sees it. Its failures are ERROR_PRECONDITION. Only adding a bookmark
 * creates it: until then it reads as empty. Calls wait for another process's lock, as in
 * supervisor/store.h.
 */
#pragma once

#include "ipc/tags.h"

MUST_CHECK bool tag_store_put(const struct bookmarks_put *put, struct error *err);

/*
 * The same for packed bookmarks, in one commit with those that other tasks bring meanwhile. It
 * finishes even if the caller is cancelled, unless the index is locked. Bookmarks that only fill
 * gaps do not wait for the lock.
 */
MUST_CHECK bool tag_store_put_together(struct span bookmarks, struct error *err);

MUST_CHECK bool tag_store_get(const struct tag_get *wanted, struct tag_contents *contents,
			      struct error *err);
MUST_CHECK bool tag_store_remove(const struct tag_remove *unwanted, struct tag_removal *removal,
				 struct error *err);
MUST_CHECK bool tag_store_names(struct tags_survey *survey, struct error *err);

/* For a report on the index, which does not wait for the lock. */
MUST_CHECK bool tag_store_list(const struct tags_list *wanted, struct tags_survey *survey,
			       struct error *err);

bool tag_store_exists(void);

/* Starts the worker early, if there is an index. */
void tag_store_warm(void);

/* Whether the last failure was for another process's lock. */
bool tag_store_was_busy(void);
