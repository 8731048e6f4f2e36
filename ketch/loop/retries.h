/* How often, and after what pause, anything that failed for a passing reason is tried again. */
#pragma once

#include "base/error.h"

/* Config `retries`. It holds for the whole process. */
void retries_set_limit(int64_t retries);

/* Whether another try may follow that many failures. */
bool retries_allow(int failures);

/* The pause after that many failures. It doubles, and is spread so that tries do not bunch. */
int64_t retries_pause_ms(int failures);

/*
 * For `while (!attempt(err)) if (!retries_await_local(&failures, err)) return false;`. After
 * TROUBLE_LOCAL it counts the failure, pauses, clears the error and returns true.
 */
MUST_CHECK bool retries_await_local(int *failures, struct error *err);
