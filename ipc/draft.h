/* Has ketch-extract make a document of the parts in base/draft.h. */
#pragma once

#include "base/draft.h"
#include "ipc/record.h"

#define DRAFT_PARTS_MAX 20000

DECLARE_RECORD(draft_part)

/* Answered with a document. */
struct draft {
	char *url;
	struct records parts; /* of struct draft_part */
};
DECLARE_RECORD(draft)
