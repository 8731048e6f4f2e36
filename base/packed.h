/*
 * Lists too long for a frame's JSON travel in a bulk field, as strings that each end with NUL. The
 * reader borrows them where they lie.
 */
#pragma once

#include "base/buf.h"

/* NULL is "". */
void packed_add(struct buf *list, const char *text);
void packed_add_number(struct buf *list, int64_t number);

/* False at the end of the list, and for what is no string or no number from 0 up. */
MUST_CHECK bool packed_next(struct span *rest, const char **text);
MUST_CHECK bool packed_next_number(struct span *rest, int64_t *number);
