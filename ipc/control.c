#include "ipc/control.h"

const char *const sandbox_mode_names[] = { "on", "strict", "off", NULL };

static const struct field hello_fields[] = {
	FIELD_INT(struct hello, protocol, .min = 1, .max = INT32_MAX),
	FIELD_BOOL(struct hello, seccomp),
	FIELD_INT(struct hello, landlock_abi, .max = INT32_MAX),
};
DEFINE_RECORD(hello);

static const struct field failure_fields[] = {
	FIELD_INT(struct failure, kind, .min = ERROR_INTERNAL, .max = ERROR_PRECONDITION),
	FIELD_STRING(struct failure, message, .max = FAILURE_MAX_BYTES, .required = true),
	FIELD_BOOL(struct failure, is_local),
};
DEFINE_RECORD(failure);

static const struct field violation_fields[] = {
	FIELD_INT(struct violation, call, .min = INT32_MIN, .max = INT32_MAX),
};
DEFINE_RECORD(violation);

const struct record_type cancel_type = { .name = "cancel" };
const struct record_type done_type = { .name = "done" };
const struct record_type trespass_type = { .name = "trespass" };
