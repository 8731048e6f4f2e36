/* Every config key. Loading, `ketch config` and its help all follow from one table, to
 * which each provider adds its rows. */
#pragma once

#include "ketch/config/setting.h"

/* Ended by a row without a name. */
const struct setting *settings_all(void);

/* Ignores case. NULL for an unknown name. */
const struct setting *settings_find(const char *name);

/* What config mcp_tools may list, ended by NULL. */
extern const char *const mcp_tool_ids[];
