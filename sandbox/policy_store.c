#include <fcntl.h>

#include "sandbox/policies.h"

static const struct syscall_rule sqlite_calls[] = {
	INCLUDE(basic_calls),

	/* Before its ABI 3, Landlock does not see O_TRUNC. */
	ALLOW_OPEN("the database, its log and its index", O_TRUNC, 0),
	ALLOW(pread64, "pages"),
	ALLOW(pwrite64, "pages"),
	ALLOW(ftruncate, "giving space back"),
	ALLOW(fsync, "durability"),
	ALLOW(fdatasync, "durability"),
	ALLOW_STAT("sizes, and links in the path"),
	ALLOW(fcntl, "locks between processes", ARG_IS(1, F_SETLK)),
	ALLOW(fcntl, "likewise", ARG_IS(1, F_GETLK)),
	ALLOW(clock_nanosleep, "waiting for a lock"),
	ALLOW(geteuid, "SQLite asks whether to chown"),

	/* Landlock does not govern these, and files that we create are right already. */
	REFUSE(fchown, EPERM, "SQLite, as root, copies the database's owner"),
	REFUSE(fchmod, EPERM, "SQLite copies the database's mode"),
	REFUSE_READLINK(EACCES, "SQLite finds a link in place of the database"),
	REFUSE(access, ENOENT, "SQLite asks why a file could not be created"),
	REFUSE(faccessat, ENOENT, "likewise, on arm64"),
	{ 0 },
};

static const struct syscall_rule store_calls[] = {
	INCLUDE(sqlite_calls),
	ALLOW(unlink, "the log and the index"),
	ALLOW(unlinkat, "likewise, on arm64"),
	{ 0 },
};

const struct sandbox_policy store_policy = {
	.calls = store_calls,
	.writes_files = true,
	.memory_bytes = 2 * GIB,
};

const struct sandbox_policy tags_policy = {
	.calls = sqlite_calls,
	.writes_files = true,
	.memory_bytes = 2 * GIB,
};
