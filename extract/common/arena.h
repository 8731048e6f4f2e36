/* Memory that is taken piece by piece and given back all at once. All zeros is an empty arena. */
#pragma once

#include "base/span.h"

struct arena {
	struct arena_chunk *chunks;
	char *next;
	size_t room;
	size_t total;
};

void arena_release(struct arena *arena);
DEFINE_AUTO_RELEASE(arena)

/* Starts a new chunk of at least `size` bytes. */
void arena_grow(struct arena *arena, size_t size);

/* Uninitialised, and aligned for a pointer. */
static inline void *arena_take(struct arena *arena, size_t size)
{
	size = (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
	if (size > arena->room || !arena->next)
		arena_grow(arena, size);

	char *piece = arena->next;

	arena->next += size;
	arena->room -= size;
	return piece;
}

struct span arena_copy(struct arena *arena, struct span text);

/* The same with a NUL after it. */
const char *arena_string(struct arena *arena, struct span text);
