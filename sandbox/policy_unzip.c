#include <fcntl.h>

#include "sandbox/policies.h"

#define CREATING (O_WRONLY | O_CREAT | O_EXCL)

static const struct syscall_rule unzip_calls[] = {
	INCLUDE(basic_calls),
	ALLOW(openat, "new files", ARG_IS(2, CREATING)),
	REFUSE(openat, EACCES, "glibc looks for charset modules", ARG_BITS(2, O_ACCMODE, O_RDONLY)),
	ALLOW(mkdirat, "new folders"),
	{ 0 },
};

const struct sandbox_policy unzip_policy = {
	.calls = unzip_calls,
	.writes_files = true,
	.memory_bytes = GIB,
	.cpu_seconds = 120,
};
