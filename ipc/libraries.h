/* Messages for indexed libraries: named sets of cached pages, which are never evicted. */
#pragma once

#include "ipc/pages.h"

#define LIBRARIES_MAX 1000

struct library_entry {
	char *name;
	char *root; /* the URL of its folder */
	char *seed;
	bool is_complete; /* a run has reached the end of the folder */
	int64_t indexed_at_ms;
	int64_t pages; /* only in replies */
};
DECLARE_RECORD(library_entry)

/* Answered with done. A name that another root has is ERROR_VALIDATION. */
struct library_put {
	struct library_entry entry;
	char *key;		 /* of a cached page to add; may be NULL */
	int64_t drops_before_ms; /* the pages that were last added before then leave the library */
};
DECLARE_RECORD(library_put)

/* Answered with a library_list. */
struct library_get {
	char *name; /* or a root or seed, which several may have; NULL for all */
	bool wants_keys;
};
DECLARE_RECORD(library_get)

struct library_list {
	struct records entries; /* by name, but one that has the very name comes first */
	struct buf keys;	/* of the first one's pages, packed and sorted */
};
DECLARE_RECORD(library_list)

/* Answered with done. Its pages stay cached, like any others. */
struct library_remove {
	char *name;
};
DECLARE_RECORD(library_remove)
