/* Answers the requests of ipc/pages.h. */
#pragma once

#include "workers/worker.h"

extern const struct handler page_handlers[];

/* Records the use of the page that was last read. Apart, so that no reply waits for a write. */
void pages_note_use(void);
