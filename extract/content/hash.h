/* Hashing for statistics. A collision blurs one of them and can do no other harm. */
#pragma once

#include "base/span.h"

/* The upper bits are the good ones. */
static inline uint64_t hash_spread(uint64_t value)
{
	return value * 0x9E3779B97F4A7C15;
}

static inline uint32_t hash_mix(uint32_t hash, uint64_t value)
{
	return hash_spread(hash_spread(hash + 1ULL) ^ value) >> 32;
}

static inline uint64_t hash_span(struct span text)
{
	uint64_t hash = text.len, chunk = 0;

	if (text.len < sizeof(chunk)) {
		for (size_t i = 0; i < text.len; i++)
			hash = hash << 8 | (uint8_t)text.data[i];
		return hash_spread(hash);
	}
	for (size_t i = 0; i < text.len; i += sizeof(chunk)) {
		memcpy(&chunk, text.data + MIN(i, text.len - sizeof(chunk)), sizeof(chunk));
		hash = hash_spread(hash ^ hash >> 32 ^ chunk);
	}
	return hash;
}

static inline size_t hash_slot(uint64_t value, int bits)
{
	return hash_spread(value) >> (64 - bits);
}
