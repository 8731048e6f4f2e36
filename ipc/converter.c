#include "ipc/converter.h"

#include "base/limits.h"

static const struct field converter_request_fields[] = {
	FIELD_STRING(struct converter_request, title, .max = KIB, .required = true),
	FIELD_STRINGS(struct converter_request, argv, .max = MIB, .max_count = SIZE_MAX,
		      .required = true),
	FIELD_STRINGS(struct converter_request, environment, .max = MIB, .max_count = SIZE_MAX),
	FIELD_STRINGS(struct converter_request, hidden_paths, .max = MIB, .max_count = SIZE_MAX),
	FIELD_STRING(struct converter_request, temporary_folder, .max = MIB, .required = true),
	FIELD_INT(struct converter_request, timeout_ms, .min = 1, .max = INT64_MAX),
	FIELD_INT(struct converter_request, max_memory_bytes, .min = 1, .max = INT64_MAX),
	FIELD_BYTES(struct converter_request, body, .max = BODY_MAX_BYTES),
};
DEFINE_RECORD(converter_request);

static const struct field converter_reply_fields[] = {
	FIELD_BYTES(struct converter_reply, output, .max = CONVERTER_OUTPUT_MAX_BYTES),
};
DEFINE_RECORD(converter_reply);
