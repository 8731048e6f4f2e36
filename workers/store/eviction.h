/* Keeps the page cache within its size, by dropping what was used longest ago. */
#pragma once

#include "ipc/pages.h"

/*
 * Needs the write lock. The index may be emptied on the way. `spared` is a page that must stay, or
 * 0. If that alone is too much, this fails as eviction_fail_as_too_large() does, and if
 * libraries leave no room for it, with ERROR_PRECONDITION.
 */
MUST_CHECK bool evict_down_to(int64_t max_bytes, int64_t spared, struct eviction *eviction,
			      struct error *err);

/* ERROR_VALIDATION. */
bool eviction_fail_as_too_large(struct error *err);

/* The use of a page that was read is recorded apart, so that no reply waits for a write. */
void eviction_note_read(int64_t page);
void eviction_record_use(void);
