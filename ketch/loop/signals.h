/* Turns SIGINT and SIGTERM into something that the loop can poll. */
#pragma once

#include "base/common.h"

/* Returns a descriptor that becomes readable at the first signal. A third one exits at once. */
int signals_watch(void);
