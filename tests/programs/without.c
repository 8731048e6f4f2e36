/*
 * Usage: without landlock|seccomp|namespaces COMMAND...
 *
 * Runs a command as if on a kernel that lacks the feature.
 */
#include <sched.h>
#include <seccomp.h>
#include <sys/prctl.h>

#include "base/common.h"

int main(int argc, char **argv)
{
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
	int status;

	if (argc < 3 || !filter)
		return EXIT_FAILURE;
	if (strcmp(argv[1], "landlock") == 0)
		status = seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS),
					  SCMP_SYS(landlock_create_ruleset), 0);
	else if (strcmp(argv[1], "namespaces") == 0)
		status = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(unshare), 0)
				 ?: seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(clone),
						     1,
						     SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_NEWUSER,
							     CLONE_NEWUSER));
	else
		status =
			seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(seccomp), 0)
				?: seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl),
						    1, SCMP_A0(SCMP_CMP_EQ, PR_SET_SECCOMP));
	if (status == 0 && seccomp_load(filter) == 0)
		execv(argv[2], argv + 2);
	return EXIT_FAILURE;
}
