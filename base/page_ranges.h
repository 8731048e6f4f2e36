/* Which pages of a PDF are wanted: "3", "3-7", "12-" or a comma list of such. NULL means all. */
#pragma once

#include "base/error.h"

#define PAGE_RANGES_MAX_BYTES 256

MUST_CHECK bool page_ranges_check(const char *ranges, struct error *err);
bool page_ranges_contain(const char *ranges, int64_t page);
