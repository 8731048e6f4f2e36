/*
 * The full-text index of the cached pages, which is filled only when it is searched. The words of a
 * page that has gone stay as dead rows, which ranking skips, so replacing a page costs a crawl
 * little.
 */
#pragma once

#include "base/error.h"

/* What one step of a passage's size stands for, in the byte that an outline has for each. */
#define SIZE_STEP_BYTES 32

/* Handlers for ipc/passages.h. */
bool page_index_get_unindexed(void *request, void *reply, struct error *err);
bool page_index_put(void *request, void *reply, struct error *err);
bool page_index_get_passage(void *request, void *reply, struct error *err);
bool page_index_rank(void *request, void *reply, struct error *err);

/* Empties the index if most of it is dead, for the next search to fill. Needs the write lock. */
MUST_CHECK bool page_index_tidy(struct error *err);
