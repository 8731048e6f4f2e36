/* Temporary folders that a later run removes, if their worker was killed before it could. */
#pragma once

#include "base/common.h"

/* Comes before anything is put in the folder. The lock lasts as long as the process. */
MUST_CHECK bool scratch_lock(const char *folder);

/* Removes our folders in `parent` that start with the prefix, hold `sign`, and are not locked. */
void scratch_sweep(const char *parent, const char *prefix, const char *sign);
