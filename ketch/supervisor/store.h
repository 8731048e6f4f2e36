/* Calls to an instance of ketch-store, which wait out another process's lock and passing trouble.
 */
#pragma once

#include "ketch/supervisor/service.h"

#define LOCK_WAIT_MS (30 * SECOND_MS)

struct store {
	struct service service;
	bool (*prepare)(struct error *err); /* its files and its argument, before each try */
	int64_t gave_up_at_ms;		    /* on the lock; 0 once it was had again */
};

enum effort {
	EFFORT_BRIEF,	     /* tries again only if the worker was lost */
	EFFORT_FULL,	     /* also after a full disk, and for LOCK_WAIT_MS while it is locked */
	EFFORT_AT_MOST_ONCE, /* the other way round, since a lost worker may have done the work */
};

MUST_CHECK bool store_call(struct store *store, enum effort effort, const struct request *request,
			   void *reply, struct error *err);

/* Whether the error is for another process's lock. */
bool store_is_busy(const struct error *err);

/* After a try: true if it failed for the lock, and another should follow at once. */
MUST_CHECK bool store_awaits_lock(struct store *store, int64_t began_at_ms, struct error *err);
