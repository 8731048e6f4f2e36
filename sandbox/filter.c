#include "sandbox/filter.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define PROGRAM_MAX_BYTES (BPF_MAXINSNS * sizeof(struct sock_filter))

DEFINE_AUTO_FREE(seccomp, scmp_filter_ctx, seccomp_release)

void filter_release(struct filter *filter)
{
	buf_release(&filter->program);
}

/* Returns 0 or a negative errno, as libseccomp does. */
static int add_rules(scmp_filter_ctx context, const struct syscall_rule *rules)
{
	int status = 0;

	for (const struct syscall_rule *rule = rules; status == 0 && rule->why; rule++) {
		unsigned conditions = 0;

		FOR_EACH(condition, rule->when)
			conditions += condition->op != 0;
		/* A negative number is a call that this architecture does not have. */
		if (rule->included)
			status = add_rules(context, rule->included);
		else if (rule->number >= 0)
			status = seccomp_rule_add_array(context, rule->action, rule->number,
							conditions, rule->when);
	}
	return status;
}

/* gVisor cannot kill a whole process. Its trap refuses the call too, and then raises SIGSYS. */
static uint32_t killing_action(void)
{
	uint32_t kill = SECCOMP_RET_KILL_PROCESS;

	return syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &kill) == 0 ? SCMP_ACT_KILL_PROCESS
									     : SCMP_ACT_TRAP;
}

static uint32_t default_action(const struct syscall_rule *rules, bool is_strict)
{
	while (rules->why && rules->number != ANY_OTHER_CALL)
		rules++;
	return rules->why ? rules->action : is_strict ? killing_action() : SCMP_ACT_TRAP;
}

bool filter_compile(struct filter *filter, const struct syscall_rule *rules, bool is_strict,
		    struct error *err)
{
	AUTO(seccomp) scmp_filter_ctx context = seccomp_init(default_action(rules, is_strict));
	int ends[2];

	if (!context || seccomp_attr_set(context, SCMP_FLTATR_ACT_BADARCH, killing_action()) < 0)
		return fail(
			err, ERROR_PRECONDITION,
			"this system offers no seccomp filters, which ketch needs (Linux 4.14 or later); config sandbox = off runs without protection");
	/* libseccomp exports only to a descriptor. */
	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0)
		return fail(err, ERROR_INTERNAL, "cannot make a pipe: %m");

	AUTO_CLOSE int from = ends[0], to = ends[1];
	int status = add_rules(context, rules) ?: seccomp_export_bpf(context, to);
	char *room = buf_reserve(&filter->program, PROGRAM_MAX_BYTES);
	ssize_t len = status ? -1 : read(from, room, PROGRAM_MAX_BYTES);

	if (len <= 0)
		return fail(err, ERROR_INTERNAL, "cannot compile the system-call filter: %s",
			    strerror(status ? -status : errno));
	buf_set_len(&filter->program, (size_t)len);
	return true;
}

bool filter_load(struct filter *filter, struct error *err)
{
	struct sock_fprog program = {
		.len = (unsigned short)(filter->program.len / sizeof(struct sock_filter)),
		.filter = (struct sock_filter *)filter->program.data,
	};

	for (size_t i = 0; i < program.len; i++)
		if (program.filter[i].k == OWN_PID)
			program.filter[i].k = (uint32_t)getpid();
	if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program, 0, 0) < 0)
		return fail(
			err, ERROR_PRECONDITION,
			"cannot load a seccomp filter, which ketch needs: %m; config sandbox = off runs without protection");
	return true;
}
