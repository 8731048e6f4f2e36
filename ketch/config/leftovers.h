/* Copies of the config file, keys and all, that a killed `config set` left beside it. */
#pragma once

#include "base/strlist.h"

/* The paths of all that may be such copies. */
struct strlist leftovers_find(const char *config_path);

/* Removes those that cannot be a person's own backups. The caller holds the folder's lock. */
void leftovers_remove(const char *config_path);
