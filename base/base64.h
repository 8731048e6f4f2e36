/* Base64, with padding. */
#pragma once

#include "base/buf.h"

void base64_add(struct buf *out, struct span bytes);

MUST_CHECK bool base64_add_decoded(struct buf *out, const char *text);
