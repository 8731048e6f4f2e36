#include "ipc/url_list.h"

#include "base/limits.h"

static const struct field url_list_request_fields[] = {
	FIELD_STRING(struct url_list_request, path, .max = 16 * KIB),
	FIELD_BOOL(struct url_list_request, is_named_as_document),
	FIELD_BOOL(struct url_list_request, is_argument),
	FIELD_BYTES(struct url_list_request, body, .max = BODY_MAX_BYTES),
};
DEFINE_RECORD(url_list_request);

static const struct field url_list_reply_fields[] = {
	FIELD_BYTES(struct url_list_reply, urls, .max = BODY_MAX_BYTES),
	FIELD_STRINGS(struct url_list_reply, warnings, .max = 32 * KIB, .max_count = WARNINGS_MAX),
};
DEFINE_RECORD(url_list_reply);
