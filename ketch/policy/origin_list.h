/* An entry for each origin that was asked about lately. Old ones that are idle are forgotten. */
#pragma once

#include <sys/queue.h>

#include "base/common.h"

/* The first member of each entry. */
struct origin_entry {
	char *origin;
	LIST_ENTRY(origin_entry) link;
};

struct origin_entry_type {
	size_t size;
	size_t kept_max;
	bool (*is_in_use)(const void *entry);
	void (*release)(void *entry);
};

/* All zeros is empty. */
struct origin_list {
	LIST_HEAD(, origin_entry) entries;
	const struct origin_entry_type *type;
};

void origin_list_release(struct origin_list *list);

/* A new entry is all zeros. Unless it is in use, an entry lasts only until the next call. */
void *origin_list_get(struct origin_list *list, const struct origin_entry_type *type,
		      const char *origin);
