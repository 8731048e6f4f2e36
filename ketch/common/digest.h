/* SHA-256, for cache keys and content hashes. */
#pragma once

#include "base/span.h"

struct digest {
	char hex[65];
};

struct digest digest_of(struct span bytes);

#define DIGEST_SHORT_DIGITS 16

/* Its first digits only. */
struct digest digest_short(struct span bytes);

/* Of a list of strings, in which NULL counts as empty. */
struct digest digest_of_parts(const char *const *parts, size_t count);
