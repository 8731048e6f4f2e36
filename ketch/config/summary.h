/* What `ketch config` shows: the settings in force, with each secret reduced to a count. */
#pragma once

#include "ketch/config/config.h"

json_object *config_summary(const struct config *config);

/* The value of a key that is not secret, as it may be shown. The caller owns it; may be NULL. */
json_object *config_shown_value(const struct setting *setting, json_object *value);
