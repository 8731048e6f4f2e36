/* Config search_order: the exact chain that `auto` tries. */
#pragma once

#include "base/error.h"
#include "base/json.h"

/* Fails with ERROR_VALIDATION unless each is a search provider, and is listed once. */
MUST_CHECK bool search_order_check(json_object *ids, struct error *err);
