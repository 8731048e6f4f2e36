/* Has a parser try patterns that a model may have written, so that the front never runs one. */
#pragma once

#include "ipc/record.h"

struct match_request {
	struct buf patterns; /* as in base/packed.h */
	bool is_for_pages;   /* as in base/pattern.h */
	struct buf lines;    /* with none, the patterns are only compiled */
};
DECLARE_RECORD(match_request)

struct match_reply {
	struct buf found; /* a byte for each line: whether any pattern is in it */
	int64_t too_slow; /* if that stops short: which pattern gave up on the next line */
};
DECLARE_RECORD(match_reply)
