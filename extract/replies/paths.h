/* The paths of base/reply_format.h. */
#pragma once

#include "base/json.h"

/* Calls `visit` for each value at the path. Returns false as soon as it does. */
bool path_visit(json_object *start, struct span path, bool (*visit)(void *arg, json_object *value),
		void *arg);
