#include <sys/socket.h>

#include "sandbox/policies.h"

static const struct syscall_rule driver_calls[] = {
	INCLUDE(basic_calls),
	ALLOW(poll, "the front, and the browser"),
	ALLOW(ppoll, "likewise, on arm64"),
	{ 0 },
};

const struct sandbox_policy driver_policy = { .calls = driver_calls, .memory_bytes = 4 * GIB };

/* A network namespace does not hide a UNIX socket that has a path. */
static const struct syscall_rule browser_calls[] = {
	INCLUDE(foreign_calls),
	REFUSE(socket, EACCES, "no network", { 0, SCMP_CMP_NE, AF_UNIX }),
	REFUSE(socket, EACCES, "a datagram needs no connect, and a raw UNIX socket sends them",
	       ARG_BITS(1, SOCK_DGRAM &SOCK_RAW, SOCK_DGRAM &SOCK_RAW)),
	REFUSE(connect, EACCES, "its own processes talk over socket pairs"),
	{ 0 },
};

/* Chromium builds its own sandbox out of namespaces. */
static const struct syscall_rule namespaced_calls[] = {
	INCLUDE(browser_calls),
	{ "everything else", .number = ANY_OTHER_CALL, .action = SCMP_ACT_ALLOW },
	{ 0 },
};

static const struct syscall_rule filtered_calls[] = {
	INCLUDE(browser_calls),
	INCLUDE(namespace_calls),
	{ "everything else", .number = ANY_OTHER_CALL, .action = SCMP_ACT_ALLOW },
	{ 0 },
};

static const struct path_rule browser_paths[] = {
	{ "/usr", PATH_RUN },
	{ "/bin", PATH_RUN },
	{ "/lib", PATH_RUN },
	{ "/lib64", PATH_RUN },
	{ "/etc/ld.so.cache", PATH_READ },
	{ "/etc/fonts", PATH_READ },
	{ "/var/cache/fontconfig", PATH_READ },
	{ "/sys/devices/system/cpu", PATH_READ },
	{ "/proc", PATH_READ },
	{ "/dev/null", PATH_OWN },
	{ "/dev/urandom", PATH_READ },
	{ 0 },
};

const struct sandbox_policy namespaced_browser_policy = {
	.calls = namespaced_calls,
	.paths = browser_paths,
	.writes_files = true,
};

const struct sandbox_policy filtered_browser_policy = {
	.calls = filtered_calls,
	.paths = browser_paths,
	.writes_files = true,
};
