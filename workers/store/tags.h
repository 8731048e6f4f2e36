/* Answers the requests of ipc/tags.h. */
#pragma once

#include "workers/worker.h"

extern const struct handler tag_handlers[];
