#include "ipc/match.h"

#include "base/limits.h"

static const struct field match_request_fields[] = {
	FIELD_BYTES(struct match_request, patterns, .max = BODY_MAX_BYTES),
	FIELD_BOOL(struct match_request, is_for_pages),
	FIELD_BYTES(struct match_request, lines, .max = BODY_MAX_BYTES),
};
DEFINE_RECORD(match_request);

static const struct field match_reply_fields[] = {
	FIELD_BYTES(struct match_reply, found, .max = BODY_MAX_BYTES),
	FIELD_INT(struct match_reply, too_slow, .max = INT32_MAX),
};
DEFINE_RECORD(match_reply);
