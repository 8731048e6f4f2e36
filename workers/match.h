#pragma once

#include "ipc/match.h"

/* Answers a match_request. A bad pattern is ERROR_VALIDATION. */
MUST_CHECK bool match_lines(void *request, void *reply, struct error *err);
