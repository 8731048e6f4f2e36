/* A page that was saved with all that it loads, as RFC 2557 describes. */
#pragma once

#include "base/error.h"
#include "ipc/parse.h"

MUST_CHECK bool mhtml_read(const struct convert_request *request, struct document *doc,
			   struct error *err);
