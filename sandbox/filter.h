/*
 * System-call filters. A call that no rule names is never made, and ends the process with SIGSYS.
 * A strict filter has the kernel do that at once. Any other first runs the handler, if one was set
 * beforehand: no policy lets a process set one, or return from one.
 */
#pragma once

#include <seccomp.h>

#include "base/buf.h"
#include "base/error.h"

/* A table of rules ends with a row of zeros. Rows for one call must not overlap. */
struct syscall_rule {
	const char *why;
	int number;
	uint32_t action;
	struct scmp_arg_cmp when[3];
	const struct syscall_rule *included; /* in place of all the above but `why` */
};

/* As the number of a row of its own, this sets another default. */
#define ANY_OTHER_CALL INT32_MIN

/* Stands for the id of the process that loads the filter, which may not have compiled it. */
#define OWN_PID 0x7ffffffe

/* Only the low 32 bits are compared: the kernel ignores the rest of an int argument. */
#define ARG_IS(index, value)                                                                       \
	{                                                                                          \
		index, SCMP_CMP_MASKED_EQ, UINT32_MAX, value                                       \
	}
#define ARG_BITS(index, mask, value)                                                               \
	{                                                                                          \
		index, SCMP_CMP_MASKED_EQ, mask, value                                             \
	}

#define ALLOW(call, why, ...)                                                                      \
	{                                                                                          \
		why, SCMP_SYS(call), SCMP_ACT_ALLOW,                                               \
		{                                                                                  \
			__VA_ARGS__                                                                \
		}                                                                                  \
	}
/* For calls that libraries try and can do without. */
#define REFUSE(call, error, why, ...)                                                              \
	{                                                                                          \
		why, SCMP_SYS(call), SCMP_ACT_ERRNO(error),                                        \
		{                                                                                  \
			__VA_ARGS__                                                                \
		}                                                                                  \
	}
/* Libraries, their versions and the architectures each have their own call for the same thing. */
#define ALLOW_STAT(why)                                                                            \
	ALLOW(newfstatat, why), ALLOW(statx, why), ALLOW(stat, why), ALLOW(lstat, why),            \
		ALLOW(fstat, why)
#define ALLOW_OPEN(why, mask, flags)                                                               \
	ALLOW(openat, why, ARG_BITS(2, mask, flags)), ALLOW(open, why, ARG_BITS(1, mask, flags))
#define REFUSE_READLINK(error, why) REFUSE(readlink, error, why), REFUSE(readlinkat, error, why)

#define INCLUDE(rules)                                                                             \
	{                                                                                          \
#rules, .included = (rules)                                                        \
	}

/* A compiled filter. Compiling costs several times more than loading. */
struct filter {
	struct buf program;
};

void filter_release(struct filter *filter);
DEFINE_AUTO_RELEASE(filter)

MUST_CHECK bool filter_compile(struct filter *filter, const struct syscall_rule *rules,
			       bool is_strict, struct error *err);

/* A process loads a filter once, since this fills in OWN_PID. */
MUST_CHECK bool filter_load(struct filter *filter, struct error *err);
