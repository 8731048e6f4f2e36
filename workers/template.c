#include "workers/template.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "base/alloc.h"
#include "ipc/packet.h"
#include "ipc/parse.h"

struct child {
	pid_t pid;
	int64_t id;
	bool cancelled;
};

struct template
{
	pid_t pid;
	int child_signals;
	const struct sandbox_policy *child_policy;
	struct filter child_filter;
	const struct handler *handlers;
	struct child *children;
	size_t count, capacity;
};

static _Noreturn void run_child(struct template *template, const int pipes[2])
{
	struct error err = { 0 };

	close(worker_channel.in);
	close(worker_channel.out);
	close(template->child_signals);
	worker_channel.in = pipes[0];
	worker_channel.out = pipes[1];
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != template->pid)
		_exit(EXIT_FAILURE);
	if (worker_is_sandboxed() &&
	    !sandbox_narrow(template->child_policy, &template->child_filter, &err))
		worker_give_up(&err);
	worker_serve_one(template->handlers);
	worker_exit(EXIT_SUCCESS);
}

static void report_end(struct template *template, struct child *child, int status,
		       const struct rusage *usage)
{
	int cpu_seconds = template->child_policy->cpu_seconds;
	struct child_end end = {
		.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
		.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
	};

	end.cancelled = child->cancelled && end.signal == SIGKILL;
	/* The kernel kills a child that ignores SIGXCPU, which must not pass for bad luck. */
	if (end.signal == SIGKILL && !end.cancelled && cpu_seconds &&
	    usage->ru_utime.tv_sec + usage->ru_stime.tv_sec >= cpu_seconds - 1)
		end.signal = SIGXCPU;
	channel_send(&worker_channel, &child_end_type, child->id, &end);
	*child = template->children[--template->count];
}

/* False if no child has ended. */
static bool reap(struct template *template, pid_t wanted, int options)
{
	struct rusage usage;
	int status;
	pid_t pid = wait4(wanted, &status, options, &usage);

	for (size_t i = 0; i < template->count; i++)
		if (template->children[i].pid == pid)
			report_end(template, &template->children[i], status, &usage);
	return pid > 0;
}

/* A child that has been killed counts against the limit of processes until it is reaped. */
static bool reap_one_cancelled(struct template *template)
{
	for (size_t i = 0; i < template->count; i++)
		if (template->children[i].cancelled)
			return reap(template, template->children[i].pid, 0);
	return false;
}

static void start_child(struct template *template, int64_t id, const int pipes[2])
{
	AUTO(error) struct error err = { 0 };
	pid_t pid;

	while ((pid = fork()) < 0 && reap_one_cancelled(template))
		;
	if (pid == 0)
		run_child(template, pipes);
	if (pid < 0) {
		error_set(&err, ERROR_INTERNAL,
			  "%s cannot fork: %m; allow more processes (ulimit -u)",
			  program_invocation_short_name);
		err.trouble = TROUBLE_LOCAL;
		worker_send_failure(id, &err);
		return;
	}
	template->children = xgrow(template->children, &template->capacity, template->count,
				   sizeof(*template->children));
	template->children[template->count++] = (struct child){ .pid = pid, .id = id };
}

static void cancel_child(struct child *child)
{
	child->cancelled = true;
	kill(child->pid, SIGKILL);
}

static bool serve_request(struct template *template)
{
	static const struct record_type *const accepted[] = { &fork_type, &cancel_type, NULL };
	AUTO(message) struct message request = { 0 };
	int pipes[2] = { -1, -1 };
	bool received = packet_receive(worker_channel.in, accepted, &request, pipes);

	if (received && request.type == &fork_type)
		start_child(template, request.id, pipes);
	for (size_t i = 0; request.type == &cancel_type && i < template->count; i++)
		if (template->children[i].id == request.id)
			cancel_child(&template->children[i]);
	FOR_EACH(end, pipes)
		descriptor_cleanup(end);
	return received;
}

static void reap_children(struct template *template)
{
	struct signalfd_siginfo ignored;

	if (read(template->child_signals, &ignored, sizeof(ignored)) < 0)
		return;
	while (reap(template, -1, WNOHANG))
		;
}

static int watch_children(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return signalfd(-1, &signals, SFD_NONBLOCK);
}

void template_serve(const struct sandbox_policy *template_policy,
		    const struct sandbox_policy *child_policy, const struct handler *handlers)
{
	struct error err = { 0 };
	struct template template = {
		.pid = getpid(),
		.child_signals = watch_children(),
		.child_policy = child_policy,
		.handlers = handlers,
	};

	if (template.child_signals < 0) {
		error_set(&err, ERROR_INTERNAL, "cannot watch for signals: %m");
		worker_give_up(&err);
	}
	if (worker_is_sandboxed() &&
	    !filter_compile(&template.child_filter, child_policy->calls, worker_is_strict(), &err))
		worker_give_up(&err);
	worker_lock_down(template_policy, NULL);

	for (;;) {
		struct pollfd fds[] = {
			{ worker_channel.in, POLLIN },
			{ template.child_signals, POLLIN },
		};

		if (!worker_poll(fds, LENGTH(fds), -1, &err))
			break;
		if (fds[1].revents)
			reap_children(&template);
		if (fds[0].revents && !serve_request(&template))
			break;
	}
	for (size_t i = 0; i < template.count; i++)
		cancel_child(&template.children[i]);
	while (wait(NULL) > 0)
		;
	worker_exit(EXIT_SUCCESS);
}
