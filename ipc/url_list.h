/* Has ketch-extract read a list of URLs. */
#pragma once

#include "ipc/record.h"

struct url_list_request {
	char *path; /* NULL for stdin */
	bool is_named_as_document;
	bool is_argument; /* a JSON array on the command line */
	struct buf body;
};
DECLARE_RECORD(url_list_request)

struct url_list_reply {
	struct buf urls; /* as in base/packed.h, and as they were written, so not always valid */
	struct strlist warnings;
};
DECLARE_RECORD(url_list_reply)
