/* Microsoft's compound files: Office files from before 2007, encrypted ones, and Outlook's mail. */
#pragma once

#include "base/error.h"
#include "base/span.h"

/* Fails with ERROR_VALIDATION if the body is one of those, and says which. */
MUST_CHECK bool ole_rule_out(struct span body, struct error *err);
