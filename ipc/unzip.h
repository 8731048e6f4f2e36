/* Messages of ketch-unzip, whose argument is the empty folder to unpack into. */
#pragma once

#include "ipc/record.h"

/* Answered with done. */
struct unzip_request {
	struct buf body;
};
DECLARE_RECORD(unzip_request)
