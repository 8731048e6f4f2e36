#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "base/limits.h"
#include "sandbox/policies.h"
#include "sandbox/poppler_data.h"

#define FORK_FLAGS (CLONE_CHILD_CLEARTID | CLONE_CHILD_SETTID | SIGCHLD)

/* A child inherits these, and its own filter then takes them away. */
static const struct syscall_rule template_calls[] = {
	ALLOW(recvmsg, "requests, with a child's pipes", ARG_IS(0, STDIN_FILENO)),
	ALLOW(poll, "a request, or a child's end"),
	ALLOW(ppoll, "likewise, on arm64"),
	ALLOW(clone, "fork, and no namespaces", ARG_IS(0, FORK_FLAGS)),
	ALLOW(set_robust_list, "glibc, in the child"),
	ALLOW(wait4, "how a child ended"),
	ALLOW(kill, "a child that is cancelled", ARG_IS(1, SIGKILL)),
	ALLOW(tgkill, "a child aborts; its own filter checks the id", ARG_IS(2, SIGABRT)),
	ALLOW(getppid, "the child checks that its parent still lives"),
	ALLOW(prctl, "the child dies with its parent", ARG_IS(0, PR_SET_PDEATHSIG)),
	ALLOW(prctl, "the child's filter", ARG_IS(0, PR_SET_SECCOMP)),
	ALLOW(prlimit64, "the child's limits", ARG_IS(0, 0)),
	{ 0 },
};

static const struct syscall_rule extract_template_calls[] = {
	INCLUDE(basic_calls),
	INCLUDE(template_calls),
	{ 0 },
};

const struct sandbox_policy extract_template_policy = { .calls = extract_template_calls };

const struct sandbox_policy extract_policy = {
	.calls = basic_calls,
	.memory_bytes = PARSER_MEMORY_BYTES,
	.cpu_seconds = PARSER_CPU_SECONDS,
};

static const struct syscall_rule mime_calls[] = {
	INCLUDE(basic_calls),
	REFUSE(openat, ENOENT, "iconv looks for a module, for a header in a legacy character set"),
	{ 0 },
};

static const struct syscall_rule mime_template_calls[] = {
	INCLUDE(mime_calls),
	INCLUDE(template_calls),
	{ 0 },
};

const struct sandbox_policy mime_template_policy = { .calls = mime_template_calls };

/* Its CPU time is in base/formats.def. */
const struct sandbox_policy mime_policy = {
	.calls = mime_calls,
	.memory_bytes = PARSER_MEMORY_BYTES,
};

static const struct syscall_rule pdf_calls[] = {
	INCLUDE(basic_calls),
	INCLUDE(file_reading_calls),
	ALLOW(fcntl, "fdopendir, by which poppler 25 lists its data", ARG_IS(1, F_GETFL)),
	ALLOW(fcntl, "likewise", ARG_IS(1, F_SETFD)),
	REFUSE_READLINK(ENOENT, "fontconfig asks for the program's name"),
	{ 0 },
};

static const struct syscall_rule pdf_template_calls[] = {
	INCLUDE(pdf_calls),
	INCLUDE(template_calls),
	{ 0 },
};

/* The character maps, without which much Chinese, Japanese and Korean text is lost. */
static const struct path_rule pdf_paths[] = { { POPPLER_DATA, PATH_READ }, { 0 } };

const struct sandbox_policy pdf_template_policy = { .calls = pdf_template_calls,
						    .paths = pdf_paths };

/* Its CPU time is in base/formats.def. */
const struct sandbox_policy pdf_policy = {
	.calls = pdf_calls,
	.memory_bytes = PARSER_MEMORY_BYTES,
};
