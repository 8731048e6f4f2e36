#include "workers/converter/run.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/quantity.h"
#include "sandbox/hiding.h"
#include "workers/footprint.h"
#include "workers/keeper.h"
#include "workers/worker.h"

#define QUOTED_MAX_BYTES (4 * KIB)
#define EXIT_NOT_STARTED 127

enum { OUTPUT, COMPLAINTS, CONVERTER_END, FRONT, WATCHED };

struct run {
	const struct converter_request *request;
	const char *scratch;
	pid_t pid; /* and its group's */
};

static bool confine(const struct converter_request *request, const char *scratch, struct error *err)
{
	AUTO(strlist) struct strlist hidden = { 0 };

	/* Terminals show what is typed, and root needs no capability to read a disk. */
	strlist_add(&hidden, "/dev");
	for (size_t i = 0; i < request->hidden_paths.count; i++)
		strlist_add(&hidden, request->hidden_paths.items[i]);

	AUTO(strlist) struct strlist visible = paths_around(&hidden);
	AUTO_FREE struct path_rule *rules = xcalloc(visible.count + 2, sizeof(*rules));
	int abi;

	for (size_t i = 0; i < visible.count; i++)
		rules[i] = (struct path_rule){ visible.items[i], PATH_RUN };
	rules[visible.count] = (struct path_rule){ scratch, PATH_LINKS };
	return sandbox_enter(&converter_policy, rules, true, &abi, err);
}

static char *with_input(const char *word, const char *input)
{
	const char *mark = strstr(word, CONVERTER_INPUT_MARK);

	if (!mark)
		return xstrdup(word);
	return xasprintf("%.*s%s%s", (int)(mark - word), word, input,
			 mark + strlen(CONVERTER_INPUT_MARK));
}

static _Noreturn void become_converter(const struct converter_request *request, const char *scratch,
				       const char *input, int output, int complaints)
{
	struct strlist argv = { 0 }, environment = { 0 };
	struct error err = { 0 };

	for (size_t i = 0; i < request->argv.count; i++)
		strlist_add_owned(&argv, with_input(request->argv.items[i], input));
	for (size_t i = 0; i < request->environment.count; i++)
		strlist_add(&environment, request->environment.items[i]);
	strlist_addf(&environment, "TMPDIR=%s", scratch);
	strlist_add_owned(&argv, NULL);
	strlist_add_owned(&environment, NULL);

	signal(SIGPIPE, SIG_DFL);
	if (setpgid(0, 0) < 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 ||
	    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) < 0 ||
	    dup2(output, STDOUT_FILENO) < 0 || dup2(complaints, STDERR_FILENO) < 0)
		_exit(EXIT_NOT_STARTED);
	if (!worker_is_sandboxed() || confine(request, scratch, &err))
		execve(argv.items[0], argv.items, environment.items);
	fputs(err.message ?: strerror(errno), stderr);
	_exit(EXIT_NOT_STARTED);
}

/* False if there is nothing more to read just now. */
static bool collect(struct pollfd *pipe, struct buf *into, size_t max_bytes)
{
	char piece[64 * KIB];
	ssize_t len = read(pipe->fd, piece, sizeof(piece));

	if (len == 0)
		pipe->fd = -1;
	if (len > 0)
		buf_add(into, piece, MIN((size_t)len, max_bytes - into->len));
	return len > 0;
}

static bool check_footprint(const struct run *run, struct error *err)
{
	if (footprint_of_folder(run->scratch) - (int64_t)run->request->body.len >=
	    CONVERTER_FILES_MAX_BYTES)
		return fail(err, ERROR_UPSTREAM, "%s's files pass the limit of 256 MiB",
			    run->request->title);
	if (footprint_of_group(run->pid).total_bytes <= run->request->max_memory_bytes)
		return true;

	AUTO_FREE char *limit = size_text(run->request->max_memory_bytes);

	return fail(err, ERROR_UPSTREAM,
		    "%s passed the limit of %s of memory; raise config " CONVERTER_MEMORY_SETTING,
		    run->request->title, limit);
}

static bool watch(const struct run *run, struct pollfd fds[WATCHED], struct buf *output,
		  struct buf *complaints, struct error *err)
{
	int64_t deadline_ms = monotonic_ms() + run->request->timeout_ms;
	int64_t check_at_ms = monotonic_ms() + FOOTPRINT_EVERY_MS;

	while (monotonic_ms() < deadline_ms) {
		if (!worker_poll(fds, WATCHED, FOOTPRINT_EVERY_MS, err))
			return false;
		if (fds[FRONT].revents)
			return fail(err, ERROR_INTERNAL, "%s is no longer wanted",
				    run->request->title);

		bool more = collect(&fds[OUTPUT], output, CONVERTER_OUTPUT_MAX_BYTES + 1);

		collect(&fds[COMPLAINTS], complaints, QUOTED_MAX_BYTES);
		if (output->len > CONVERTER_OUTPUT_MAX_BYTES)
			return fail(err, ERROR_UPSTREAM, "%s's output passes the limit of 10 MiB",
				    run->request->title);
		if (!more && fds[CONVERTER_END].revents)
			return check_footprint(run, err);
		if (monotonic_ms() < check_at_ms)
			continue;
		if (!check_footprint(run, err))
			return false;
		check_at_ms = monotonic_ms() + FOOTPRINT_EVERY_MS;
	}
	return fail(err, ERROR_UPSTREAM,
		    "%s timed out; config external_pdf_to_md_converter_timeout_sec sets the limit",
		    run->request->title);
}

static bool check_end(const char *title, int status, const struct buf *output, struct error *err)
{
	bool is_from_outside = WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM;

	if (WIFSIGNALED(status))
		return fail_for_now(err, is_from_outside ? TROUBLE_LOCAL : TROUBLE_LASTING,
				    ERROR_UPSTREAM, "%s was killed by signal %d", title,
				    WTERMSIG(status));
	if (WEXITSTATUS(status))
		return fail(err, ERROR_UPSTREAM, "%s exited with status %d", title,
			    WEXITSTATUS(status));
	return span_trim(buf_span(output)).len ||
	       fail(err, ERROR_UPSTREAM, "%s printed nothing; it must write its text to stdout",
		    title);
}

bool converter_run(const struct converter_request *request, const char *scratch, const char *input,
		   struct buf *output, struct error *err)
{
	AUTO(buf) struct buf complaints = { 0 };
	int out[2], said[2], status = 0;
	pid_t pid = pipe2(out, O_CLOEXEC) < 0 || pipe2(said, O_CLOEXEC) < 0 ? -1 : fork();

	if (pid < 0)
		return fail_for_now(err, TROUBLE_LOCAL, ERROR_INTERNAL, "cannot start %s: %m",
				    request->title);
	if (pid == 0)
		become_converter(request, scratch, input, out[1], said[1]);
	/* Here too, or an early kill could miss the group. */
	setpgid(pid, pid);
	close(out[1]);
	close(said[1]);
	fcntl(out[0], F_SETFL, O_NONBLOCK);
	fcntl(said[0], F_SETFL, O_NONBLOCK);

	struct pollfd fds[WATCHED] = {
		[OUTPUT] = { out[0], POLLIN },
		[COMPLAINTS] = { said[0], POLLIN },
		[CONVERTER_END] = { (int)syscall(SYS_pidfd_open, pid, 0), POLLIN },
		[FRONT] = { worker_channel.in, POLLIN },
	};
	bool is_watched =
		fds[CONVERTER_END].fd >= 0 || fail_for_now(err, TROUBLE_LOCAL, ERROR_INTERNAL,
							   "cannot watch %s: %m", request->title);
	bool ended = is_watched && keeper_confine(scratch, err) &&
		     watch(&(struct run){ request, scratch, pid }, fds, output, &complaints, err);

	kill(-pid, SIGKILL);
	waitpid(pid, &status, 0);
	if (ended && check_end(request->title, status, output, err))
		return true;
	if (span_trim(buf_span(&complaints)).len)
		error_add_cause(err, "it said: %.*s", SPAN_ARGS(span_trim(buf_span(&complaints))));
	return false;
}
