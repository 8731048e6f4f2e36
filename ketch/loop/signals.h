/* Turns SIGINT and SIGTERM into something that the loop can poll. */
#pragma once

#include "base/common.h"

/* Returns a descriptor that becomes readable at the first signal. A third one exits at once. */
int signals_watch(void);

/* Gives the child of a fork its own, under the same number. */
void signals_renew(void);

/* The first signal that came, or 0. */
int signals_first(void);
