/* Reciprocal rank fusion: several providers' hits as one list. */
#pragma once

#include "base/json.h"

/* lists[i] holds the hits of backends->items[i]. Each hit gains `backends` and `score`. */
json_object *fuse(json_object *const *lists, const struct strlist *backends);
