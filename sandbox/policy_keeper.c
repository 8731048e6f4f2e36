#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>

#include "sandbox/policies.h"

static const struct syscall_rule keeper_calls[] = {
	INCLUDE(basic_calls),
	INCLUDE(file_reading_calls),
	ALLOW(poll, "the child's output and end, and the front's"),
	ALLOW(ppoll, "likewise, on arm64"),
	ALLOW(getpgid, "which processes count towards the limit of memory"),
	ALLOW(kill, "those that pass a limit, or are left at the end", ARG_IS(1, SIGKILL)),
	ALLOW(wait4, "reaping them"),
	ALLOW(tgkill, "ending by the signal that ended the browser's driver", ARG_IS(0, OWN_PID)),
	ALLOW(prctl, "and leaving no core", ARG_IS(0, PR_SET_DUMPABLE), ARG_IS(1, 0)),

	ALLOW(fcntl, "fdopendir, in the walk of the scratch folder", ARG_IS(1, F_GETFL)),
	ALLOW(fcntl, "likewise", ARG_IS(1, F_SETFD)),
	ALLOW(unlink, "emptying the scratch folder"),
	ALLOW(rmdir, "likewise"),
	ALLOW(unlinkat, "likewise, on arm64"),
	{ 0 },
};

static const struct path_rule keeper_paths[] = { { "/proc", PATH_READ }, { 0 } };

const struct sandbox_policy keeper_policy = {
	.calls = keeper_calls,
	.paths = keeper_paths,
	.signals = true,
};
