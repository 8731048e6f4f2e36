/* What another's program holds, for the worker that watches it from outside its sandbox. */
#pragma once

#include <sys/types.h>

#include "base/common.h"

#define FOOTPRINT_EVERY_MS 50

/* Memory that is in use and no file's. Address space would not do: runtimes reserve terabytes. */
struct group_memory {
	int64_t total_bytes, largest_bytes;
	pid_t largest;
};

struct group_memory footprint_of_group(pid_t group);

/* Each entry counts as a block at least. */
int64_t footprint_of_folder(const char *path);
