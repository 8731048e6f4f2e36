/* E-books: each chapter whole, in the order of the spine. */
#pragma once

#include "extract/documents/common/package.h"

void epub_read(struct package *package);
