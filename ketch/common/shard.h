/* One of N shares of a set of URLs. A URL's share is the same on every machine and in every
 * release. */
#pragma once

#include "base/error.h"

/* All zeros holds every URL. */
struct shard {
	int64_t number; /* from 1 */
	int64_t count;
};

/* Reads "K/N", or NULL for no sharding. Fails with ERROR_VALIDATION. */
MUST_CHECK bool shard_parse(struct shard *shard, const char *text, struct error *err);

bool shard_holds(const struct shard *shard, const char *url);
