/* How long a server asks to be left alone. */
#pragma once

#include "ipc/fetch.h"

/* By Retry-After, or by the reset time of a quota that is used up. -1 if the reply does not say. */
int64_t retry_after_ms(const struct fetch_reply *reply);
