/* Brings the page cache's full-text index up to date. */
#pragma once

#include "ipc/passages.h"
#include "ketch/ops/search/findings.h"

/*
 * Indexes the pages that came since the last time. Trouble becomes a warning of the findings, since
 * the rest of the index is still good. Fails only if it is cancelled, and keeps what it has done.
 */
MUST_CHECK bool local_index_update(const struct config *config, const struct library *library,
				   struct findings *findings, struct error *err);
