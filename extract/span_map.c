#include "extract/span_map.h"

#include "base/alloc.h"

#define FIRST_CAPACITY 32

struct span_map_slot {
	struct span key; /* its data is NULL in a free slot */
	size_t value;
};

static uint64_t mix(uint64_t value)
{
	unsigned __int128 product = (unsigned __int128)value * UINT64_C(0x9E3779B97F4A7C15);

	return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Seeded by a randomised address, so that a page cannot choose keys that collide. */
static uint64_t hash(struct span key)
{
	uint64_t sum = mix((uintptr_t)&mix + key.len);
	uint64_t word = 0;

	for (; key.len >= sizeof(word); key = span_after(key, sizeof(word))) {
		memcpy(&word, key.data, sizeof(word));
		sum = mix(sum ^ word);
	}
	for (size_t i = 0; i < key.len; i++)
		word = word << 8 | (unsigned char)key.data[i];
	return mix(sum ^ word);
}

static struct span_map_slot *find_slot(const struct span_map *map, struct span key)
{
	for (size_t i = hash(key);; i++) {
		struct span_map_slot *slot = &map->slots[i & (map->capacity - 1)];

		if (!slot->key.data ||
		    (slot->key.len == key.len &&
		     (!key.len || memcmp(slot->key.data, key.data, key.len) == 0)))
			return slot;
	}
}

static void grow(struct span_map *map)
{
	AUTO(span_map) struct span_map old = *map;

	map->capacity = MAX(2 * old.capacity, FIRST_CAPACITY);
	map->slots = xcalloc(map->capacity, sizeof(*map->slots));
	for (size_t i = 0; i < old.capacity; i++)
		if (old.slots[i].key.data)
			*find_slot(map, old.slots[i].key) = old.slots[i];
}

void span_map_release(struct span_map *map)
{
	free(map->slots);
	*map = (struct span_map){ 0 };
}

size_t *span_map_add(struct span_map *map, struct span key)
{
	if (2 * map->count >= map->capacity)
		grow(map);

	struct span_map_slot *slot = find_slot(map, key);

	if (!slot->key.data) {
		slot->key = key.len ? key : SPAN("");
		map->count++;
	}
	return &slot->value;
}

size_t span_map_get(const struct span_map *map, struct span key)
{
	return map->count ? find_slot(map, key)->value : 0;
}
