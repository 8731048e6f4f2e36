/* Every config key. Loading, `ketch config` and its help all follow from this one table. */
#pragma once

#include "ketch/config/setting.h"

/* Ended by a row without a name. */
const struct setting *settings_all(void);

/* Ignores case. NULL for an unknown name. */
const struct setting *settings_find(const char *name);
