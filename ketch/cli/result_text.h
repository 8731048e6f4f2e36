/* How each kind of result reads as text. */
#pragma once

#include "base/buf.h"
#include "ketch/providers/results.h"

void result_add_text(struct buf *out, const struct result_type *type, const struct result *result);
