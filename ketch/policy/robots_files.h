/* The robots.txt of the origins that an operation has visited lately. */
#pragma once

#include <sys/queue.h>

#include "ipc/site.h"

struct robots_file {
	char *origin;
	bool is_loading;
	int64_t expires_at_ms;
	struct error error; /* in place of the rules */
	struct robots_reply rules;
	LIST_ENTRY(robots_file) link;
};

/* All zeros is empty. */
struct robots_files {
	LIST_HEAD(, robots_file) list;
};

void robots_files_release(struct robots_files *files);

/* A new entry has expired. Unless it is loading, an entry lasts only until the next call. */
struct robots_file *robots_files_get(struct robots_files *files, const char *origin);
