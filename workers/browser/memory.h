/* The limits on the browser's memory. The keeper enforces them, and the driver reports it. */
#pragma once

#include <sys/types.h>

#include "base/common.h"

#define MEMORY_LIMITS_TEXT "the limit of 1 GiB of memory, or 2 GiB for all open pages"

/* Comes before the driver is forked. */
void memory_share_count(void);

/* Kills the browser's largest process, if that or the whole group holds too much. */
void memory_enforce(pid_t group);

/* How many have been killed so far. */
int64_t memory_kills(void);
