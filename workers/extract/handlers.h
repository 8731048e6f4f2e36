/* The requests that ketch-extract answers. */
#pragma once

#include "workers/worker.h"

extern const struct handler extract_handlers[];
