/* Compares two values of one key by how much they let happen. Either may be NULL, for no value. */
#pragma once

#include "ketch/config/setting.h"

/* Whether the list has the item or, in a list of domains, one that the item is within. */
bool is_covered(const struct setting *setting, json_object *list, const char *item);

/* Whether `value` asks for something that `lock` does not allow. */
bool is_looser(const struct setting *setting, json_object *value, json_object *lock);

/* A value that keeps to both, or else the lock: a new reference, or NULL. */
json_object *strictest_of(const struct setting *setting, json_object *value, json_object *lock);
