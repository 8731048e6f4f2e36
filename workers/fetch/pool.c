#include "workers/fetch/pool.h"

#include "base/alloc.h"

static struct pool *current;

struct pool *pool_join(void)
{
	if (!current) {
		current = xmalloc(sizeof(*current));
		*current = (struct pool){ allocated(curl_share_init()) };
		if (curl_share_setopt(current->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT))
			out_of_memory();
	}
	current->users++;
	return current;
}

void pool_leave(struct pool *pool)
{
	if (--pool->users > 0 || pool == current)
		return;
	curl_share_cleanup(pool->share);
	free(pool);
}

void pool_retire(struct pool *pool)
{
	if (pool == current)
		current = NULL;
}
