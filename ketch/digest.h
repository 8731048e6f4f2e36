/* SHA-256, for cache keys and content hashes. */
#pragma once

#include "base/span.h"

struct digest {
	char hex[65];
};

struct digest digest_of(struct span bytes);
