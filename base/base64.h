/* Base64, with padding. */
#pragma once

#include "base/buf.h"

void base64_add(struct buf *out, struct span bytes);
