/* Answers the requests of ipc/pages.h. */
#pragma once

#include "workers/worker.h"

extern const struct handler page_handlers[];
