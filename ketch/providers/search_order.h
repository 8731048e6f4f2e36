/* Config search_order: the exact chain that `auto` tries. */
#pragma once

#include "base/error.h"
#include "base/json.h"

/* It may name the Go ketch's browser engines too, so that a file of that program loads. */
MUST_CHECK bool search_order_check(json_object *ids, struct error *err);
