/* Bodies that are packed although no header said so. */
#pragma once

#include "base/buf.h"
#include "base/error.h"

/* If *body is gzip, unpacks it into `storage`, and points *body at that. */
MUST_CHECK bool gzip_unpack(struct span *body, size_t max_bytes, struct buf *storage,
			    struct error *err);

/* If the body is gzip, adds the first few hundred KiB of what it holds. */
void gzip_peek(struct span body, struct buf *start);
