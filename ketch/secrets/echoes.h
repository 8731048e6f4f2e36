/* Finds any of many strings in a text, in one pass, however a server has escaped them. */
#pragma once

#include "base/buf.h"

#define ECHO_MIN_BYTES 8
#define ECHO_FILTER_BITS 18

/* All zeros is empty. */
struct echoes {
	struct echo_node *nodes; /* a trie */
	size_t count, capacity;
	uint8_t filter[(1 << ECHO_FILTER_BITS) / 8]; /* of the strings' first bytes */
};

void echoes_release(struct echoes *echoes);

/* Looks for the string from now on, and for what it unescapes to, if they have `min_bytes`. */
void echoes_add(struct echoes *echoes, struct span text, size_t min_bytes);

void echoes_replace(const struct echoes *echoes, struct buf *text, const char *replacement);
