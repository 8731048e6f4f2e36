#include "extract/content/groups.h"

#include "base/alloc.h"
#include "extract/content/hash.h"

/* A key that finds no place within this many tries is left in a group of its own. */
#define PROBES_MAX 16

void groups_find(uint32_t *keys, uint32_t count)
{
	int bits = 32 - __builtin_clz(count + count / 2 + 1);
	AUTO_FREE struct slot {
		uint32_t key, position; /* counted from 1 */
	} *slots = xcalloc(((size_t)1 << bits) + PROBES_MAX, sizeof(*slots));

	for (uint32_t i = 0; i < count; i++) {
		struct slot *slot = &slots[hash_slot(keys[i], bits)], *last = slot + PROBES_MAX;

		while (slot < last && slot->position && slot->key != keys[i])
			slot++;
		if (!slot->position || slot->key != keys[i])
			*slot = (struct slot){ keys[i], i + 1 };
		keys[i] = slot->position - 1;
	}
}
