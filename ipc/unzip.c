#include "ipc/unzip.h"

#include "base/limits.h"

static const struct field unzip_request_fields[] = {
	FIELD_BYTES(struct unzip_request, body, .max = BODY_MAX_BYTES),
};
DEFINE_RECORD(unzip_request);
