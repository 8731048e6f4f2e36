#include "extract/common/span_map.h"

#include "base/alloc.h"

#define FIRST_CAPACITY 32

struct span_map_entry {
	struct span key;
	size_t value;
};

/* Slots are small and hold the hash, so that neither probing nor growing chases a key. */
struct span_map_slot {
	uint32_t hash;
	uint32_t position; /* of its entry, counted from 1 */
};

static uint64_t mix(uint64_t value)
{
	unsigned __int128 product = (unsigned __int128)value * UINT64_C(0x9E3779B97F4A7C15);

	return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Seeded by a randomised address, so that a page cannot choose keys that collide. */
static uint32_t hash_of(struct span key)
{
	uint64_t sum = mix((uintptr_t)&mix + key.len);
	uint64_t word = 0;

	for (; key.len >= sizeof(word); key = span_after(key, sizeof(word))) {
		memcpy(&word, key.data, sizeof(word));
		sum = mix(sum ^ word);
	}
	for (size_t i = 0; i < key.len; i++)
		word = word << 8 | (unsigned char)key.data[i];
	return (uint32_t)mix(sum ^ word);
}

static struct span_map_slot *find_slot(const struct span_map *map, struct span key, uint32_t hash)
{
	for (size_t i = hash;; i++) {
		struct span_map_slot *slot = &map->slots[i & (map->capacity - 1)];

		if (!slot->position ||
		    (slot->hash == hash && span_same(map->entries[slot->position - 1].key, key)))
			return slot;
	}
}

static void grow(struct span_map *map)
{
	AUTO_FREE struct span_map_slot *old = map->slots;
	size_t old_capacity = map->capacity;

	map->capacity = MAX(2 * old_capacity, FIRST_CAPACITY);
	map->slots = xcalloc(map->capacity, sizeof(*map->slots));
	map->entries = xreallocarray(map->entries, map->capacity / 2, sizeof(*map->entries));
	for (size_t i = 0; i < old_capacity; i++) {
		size_t place = old[i].hash & (map->capacity - 1);

		if (!old[i].position)
			continue;
		while (map->slots[place].position)
			place = (place + 1) & (map->capacity - 1);
		map->slots[place] = old[i];
	}
}

void span_map_release(struct span_map *map)
{
	free(map->slots);
	free(map->entries);
	*map = (struct span_map){ 0 };
}

size_t *span_map_add(struct span_map *map, struct span key)
{
	if (2 * map->count >= map->capacity)
		grow(map);

	uint32_t hash = hash_of(key);
	struct span_map_slot *slot = find_slot(map, key, hash);

	if (!slot->position) {
		map->entries[map->count++] = (struct span_map_entry){ key };
		*slot = (struct span_map_slot){ hash, (uint32_t)map->count };
	}
	return &map->entries[slot->position - 1].value;
}

size_t span_map_get(const struct span_map *map, struct span key)
{
	uint32_t position = map->count ? find_slot(map, key, hash_of(key))->position : 0;

	return position ? map->entries[position - 1].value : 0;
}
