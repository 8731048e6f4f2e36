/* Reciprocal rank fusion: several providers' hits as one list. */
#pragma once

#include "ketch/providers/results.h"

/* lists[i] holds the hits of backends->items[i]. Each hit gains `backends` and `score`. */
struct results fuse(const struct results *lists, const struct strlist *backends);
