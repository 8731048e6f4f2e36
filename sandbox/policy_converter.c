#include "sandbox/policies.h"

/* We cannot know what the operator's program needs, so this lists what is refused. */
static const struct syscall_rule converter_calls[] = {
	REFUSE(socket, EACCES, "no network"),
	INCLUDE(foreign_calls),
	INCLUDE(namespace_calls),
	{ "everything else", .number = ANY_OTHER_CALL, .action = SCMP_ACT_ALLOW },
	{ 0 },
};

static const struct path_rule converter_paths[] = {
	{ "/", PATH_LIST },	      { "/dev/null", PATH_OWN },     { "/dev/zero", PATH_READ },
	{ "/dev/random", PATH_READ }, { "/dev/urandom", PATH_READ }, { 0 },
};

const struct sandbox_policy converter_policy = {
	.calls = converter_calls,
	.paths = converter_paths,
	.writes_files = true,
	.file_bytes = CONVERTER_FILES_MAX_BYTES,
};
