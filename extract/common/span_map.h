/* A hash table from borrowed text to a number. All zeros is an empty map. */
#pragma once

#include "base/span.h"

struct span_map {
	struct span_map_slot *slots;
	struct span_map_entry *entries;
	size_t count;
	size_t capacity;
};

void span_map_release(struct span_map *map);
DEFINE_AUTO_RELEASE(span_map)

/* Where the key's value is kept, until the next addition. A new key's value is 0. */
size_t *span_map_add(struct span_map *map, struct span key);

/* 0 if the key is absent. */
size_t span_map_get(const struct span_map *map, struct span key);
