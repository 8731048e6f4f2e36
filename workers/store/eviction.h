/* Keeps the page cache within its size, by dropping what was used longest ago. */
#pragma once

#include "ipc/pages.h"

/* Needs the write lock. The index may be emptied on the way. */
MUST_CHECK bool evict_down_to(int64_t max_bytes, struct eviction *eviction, struct error *err);

/* The use of a page that was read is recorded apart, so that no reply waits for a write. */
void eviction_note_read(int64_t page);
void eviction_record_use(void);
