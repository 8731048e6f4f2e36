/* Sorts numbered things into groups by a hash, at a cost that no choice of hashes can raise. */
#pragma once

#include "base/common.h"

/* Replaces each key by the position of the first key that equals it. */
void groups_find(uint32_t *keys, uint32_t count);
