/*
 * The open connections that transfers share. libcurl cannot be told to shun one connection while
 * others still use it, so new transfers move to a new pool, and the old one ends with its last
 * user.
 */
#pragma once

#include <curl/curl.h>

struct pool {
	CURLSH *share;
	int users;
};

struct pool *pool_join(void);

/* Only after the handle that used it has been cleaned up. */
void pool_leave(struct pool *pool);

/* No later transfer joins it. */
void pool_retire(struct pool *pool);
