/* System-call filters. A call that no rule names kills the process. */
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
			       struct error *err);
MUST_CHECK bool filter_load(const struct filter *filter, struct error *err);
