#include "extract/common/arena.h"

#include "base/alloc.h"

#define CHUNK_MIN_BYTES ((size_t)(32 * KIB))
#ifdef __SANITIZE_ADDRESS__
#define CHUNK_MAX_BYTES ((size_t)1) /* a chunk for each piece, so that ASan knows its bounds */
#else
#define CHUNK_MAX_BYTES ((size_t)(4 * MIB))
#endif

struct arena_chunk {
	struct arena_chunk *previous;
	char bytes[];
};

void arena_release(struct arena *arena)
{
	while (arena->chunks) {
		struct arena_chunk *previous = arena->chunks->previous;

		free(arena->chunks);
		arena->chunks = previous;
	}
	*arena = (struct arena){ 0 };
}

void arena_grow(struct arena *arena, size_t size)
{
	size_t usual = MIN(MAX(arena->total / 4, CHUNK_MIN_BYTES), CHUNK_MAX_BYTES);
	size_t room = MAX(size, usual);
	struct arena_chunk *chunk = xmalloc(sizeof(*chunk) + room);

	chunk->previous = arena->chunks;
	*arena = (struct arena){ chunk, chunk->bytes, room, arena->total + room };
}

struct span arena_copy(struct arena *arena, struct span text)
{
	if (!text.len)
		return SPAN("");
	return (struct span){ memcpy(arena_take(arena, text.len), text.data, text.len), text.len };
}

const char *arena_string(struct arena *arena, struct span text)
{
	char *string = arena_take(arena, text.len + 1);

	string[text.len] = '\0';
	return memcpy(string, text.data, text.len);
}
