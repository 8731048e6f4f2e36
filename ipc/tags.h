/*
 * Messages of ketch-store's tag index. Any of them may fail as busy, with ERROR_PRECONDITION. Lists
 * are packed, as in base/packed.h.
 */
#pragma once

#include "ipc/record.h"

/* What precedes the index's path in the worker's argument, and follows it in the journal's. */
#define TAGS_ARGUMENT "tags="
#define TAGS_JOURNAL_SUFFIX "-journal"

#define TAG_MAX_BYTES 32751
#define TAGS_LIST_MAX_BYTES (256 * MIB)
#define TAGGED_AT_MAX 253402300799 /* the end of the year 9999 */

/* All borrowed. What is unknown is "". */
struct bookmark {
	const char *tag;
	const char *url;
	const char *title;
	const char *description;
	const char *key;   /* of its page in the cache */
	int64_t tagged_at; /* in seconds */
};

void bookmark_pack(struct buf *list, const struct bookmark *bookmark);
MUST_CHECK bool bookmark_unpack(struct span *rest, struct bookmark *bookmark);

/*
 * Answered with done, once all are on the disk. One without a tag stands for a fetch: it gives the
 * bookmarks of its URL its key, and whatever text they lack.
 */
struct bookmarks_put {
	bool keeps_newer; /* a bookmark that was tagged later is not replaced */
	struct buf bookmarks;
};
DECLARE_RECORD(bookmarks_put)

/* Answered with tag_contents. */
struct tag_get {
	char *tag;
	int64_t limit;
};
DECLARE_RECORD(tag_get)

struct tag_contents {
	int64_t entries;
	struct buf keys;      /* of all the entries that have one, sorted */
	struct buf bookmarks; /* the newest, up to the limit, without their tag */
};
DECLARE_RECORD(tag_contents)

/* Answered with tag_removal. */
struct tag_remove {
	char *tag;
	struct buf urls; /* none for the whole tag */
};
DECLARE_RECORD(tag_remove)

struct tag_removal {
	int64_t removed;
	struct buf missing; /* URLs */
};
DECLARE_RECORD(tag_removal)

/* Answered with a tags_survey. */
struct tags_list {
	bool verifies; /* reads the whole file for damage */
};
DECLARE_RECORD(tags_list)

struct tags_survey {
	int64_t tags;
	int64_t entries;
	struct buf names; /* sorted */
};
DECLARE_RECORD(tags_survey)
