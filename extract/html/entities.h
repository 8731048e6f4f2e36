/* HTML's character references. */
#pragma once

#include "base/buf.h"

/* In an attribute, "&copy=2" is part of a query and stays as it is. */
void entities_decode(struct buf *out, struct span text, bool in_attribute);
