#include "workers/browser/jail.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/utf8.h"
#include "workers/worker.h"

#define NAMESPACES (CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWIPC)
#define NO_NAMESPACES                                                                                                                           \
	"this system forbids user namespaces (%m), which the browser's sandbox needs; on Ubuntu, load ketch's AppArmor profile, or to do with " \
	"a socket filter and Landlock alone, run: " BROWSER_FILTER_COMMAND

/* Where --remote-debugging-pipe reads and writes. */
#define COMMANDS_FD 3
#define REPLIES_FD 4

static const char *const fixed_flags[] = {
	"--headless",
	"--remote-debugging-pipe",
	"--no-startup-window",
	"--no-first-run",
	"--site-per-process",
	"--block-new-web-contents",
	"--blink-settings=imagesEnabled=false,defaultTextEncodingName=utf-8",
	"--window-size=1280,2000",
	"--mute-audio",
	"--disable-gpu",
	"--disable-software-rasterizer",
	"--disable-dev-shm-usage",
	"--disable-breakpad",
	"--disable-extensions",
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-background-timer-throttling",
	"--disable-renderer-backgrounding",
	/* Each of these starts processes that no page uses. */
	"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,Prerender2,SpareRendererForSitePerProcess",
};

static bool write_text(const char *path, const char *text)
{
	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CLOEXEC);

	return fd >= 0 && write(fd, text, strlen(text)) > 0;
}

static bool furnish_namespaces(uid_t user, gid_t group, struct error *err)
{
	AUTO_FREE char *users = xasprintf("%u %u 1", user, user);
	AUTO_FREE char *groups = xasprintf("%u %u 1", group, group);

	/* Else the files below would belong to root, whom we have left. */
	prctl(PR_SET_DUMPABLE, 1);
	return (write_text("/proc/self/setgroups", "deny") &&
		write_text("/proc/self/uid_map", users) &&
		write_text("/proc/self/gid_map", groups) &&
		mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) == 0) ||
	       fail(err, ERROR_PRECONDITION, NO_NAMESPACES);
}

static bool confine(const struct browser_setup *setup, const struct profile *profile,
		    struct error *err)
{
	bool has_namespaces = setup->sandbox == BROWSER_NAMESPACES;
	const struct path_rule own[] = {
		{ profile->program_files, PATH_RUN },
		{ profile->home, PATH_HOME },
		/* Chromium's sandbox writes its own maps of users there. */
		{ "/proc", has_namespaces ? PATH_OWN : PATH_READ },
		{ 0 },
	};
	int abi;

	return sandbox_enter(has_namespaces ? &namespaced_browser_policy : &filtered_browser_policy,
			     own, false, &abi, err);
}

static void execute(const struct browser_setup *setup, const struct profile *profile)
{
	struct strlist argv = { 0 }, environment = { 0 };

	strlist_add(&argv, profile->program);
	FOR_EACH(flag, fixed_flags)
		strlist_add(&argv, *flag);
	strlist_addf(&argv, "--user-data-dir=%s/data", profile->home);
	strlist_addf(&argv, "--user-agent=%s", setup->user_agent);
	if (setup->languages)
		strlist_addf(&argv, "--accept-lang=%s", setup->languages);
	if (setup->sandbox == BROWSER_FILTER)
		strlist_add(&argv, "--no-sandbox");
	strlist_add_owned(&argv, NULL);

	strlist_addf(&environment, "HOME=%s", profile->home);
	strlist_addf(&environment, "TMPDIR=%s", profile->home);
	strlist_add(&environment, "PATH=/usr/bin:/bin");
	strlist_add(&environment, "TZ=UTC");
	strlist_add_owned(&environment, NULL);
	execve(argv.items[0], argv.items, environment.items);
}

bool jail_take_pipes(const struct pipes *pipes)
{
	int commands = fcntl(pipes->commands[0], F_DUPFD, REPLIES_FD + 1);
	int replies = fcntl(pipes->replies[1], F_DUPFD, REPLIES_FD + 1);

	if (dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) < 0 ||
	    dup2(pipes->complaints[1], STDOUT_FILENO) < 0 ||
	    dup2(pipes->complaints[1], STDERR_FILENO) < 0 || dup2(commands, COMMANDS_FD) < 0 ||
	    dup2(replies, REPLIES_FD) < 0)
		return false;
	closefrom(REPLIES_FD + 1);
	return true;
}

bool fail_to_fork(struct error *err)
{
	return fail_for_now(err, TROUBLE_LOCAL, ERROR_INTERNAL, "cannot start a process: %m");
}

static bool spawn(struct jail *jail, const struct browser_setup *setup,
		  const struct profile *profile, const struct pipes *pipes, struct error *err)
{
	bool has_namespaces = setup->sandbox == BROWSER_NAMESPACES;
	uid_t user = geteuid();
	gid_t group = getegid();
	pid_t pid =
		(pid_t)syscall(SYS_clone, SIGCHLD | (has_namespaces ? NAMESPACES : 0), 0, 0, 0, 0);

	if (pid < 0 && has_namespaces && errno != EAGAIN && errno != ENOMEM)
		return fail(err, ERROR_PRECONDITION, NO_NAMESPACES);
	if (pid < 0)
		return fail_to_fork(err);
	if (pid > 0) {
		/* Here too, or an early kill could miss the group. */
		setpgid(pid, pid);
		jail->pid = pid;
		return true;
	}
	if (jail_take_pipes(pipes) && setpgid(0, 0) == 0 && chdir(profile->home) == 0 &&
	    prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
	    (!has_namespaces || furnish_namespaces(user, group, err)) &&
	    confine(setup, profile, err))
		execute(setup, profile);
	fputs(err->message ?: strerror(errno), stderr);
	_exit(EXIT_NOT_STARTED);
}

/* The browser has seen no page yet, so these are its own words. A stack trace may follow them. */
static bool fail_as_it_said(const char *program, int complaints, struct error *err)
{
	char text[16 * KIB];
	ssize_t len = read(complaints, text, sizeof(text));
	struct span rest = span_trim((struct span){ text, (size_t)MAX(len, 0) });
	struct span last = SPAN("it does not speak the DevTools protocol");
	AUTO(buf) struct buf said = { 0 };

	while (!span_find(last, "FATAL") && rest.len)
		last = span_cut(&rest, '\n');
	utf8_add_safe_line(&said, last);
	return fail(err, ERROR_PRECONDITION, "%s: %s", program, buf_string(&said));
}

static bool await_answer(const struct jail *jail, const char *program, int complaints,
			 struct error *err)
{
	static const char question[] = "{\"id\":0,\"method\":\"Browser.getVersion\"}";
	struct pollfd fds[] = { { jail->replies, POLLIN }, { worker_channel.in } };

	if (write(jail->commands, question, sizeof(question)) > 0 &&
	    !worker_poll(fds, LENGTH(fds), BROWSER_START_TIMEOUT_MS, err))
		return false;
	return (fds[0].revents & POLLIN) || fail_as_it_said(program, complaints, err);
}

bool jail_open_pipes(struct pipes *pipes, struct error *err)
{
	return (pipe2(pipes->commands, 0) == 0 && pipe2(pipes->replies, 0) == 0 &&
		pipe2(pipes->complaints, O_NONBLOCK) == 0) ||
	       fail_for_now(err, TROUBLE_LOCAL, ERROR_INTERNAL, "cannot make a pipe: %m");
}

bool jail_await(struct jail *jail, const struct pipes *pipes, const char *program,
		struct error *err)
{
	AUTO_CLOSE int complaints = pipes->complaints[0];

	close(pipes->commands[0]);
	close(pipes->replies[1]);
	close(pipes->complaints[1]);
	jail->commands = pipes->commands[1];
	jail->replies = pipes->replies[0];
	return await_answer(jail, program, complaints, err);
}

bool jail_start(struct jail *jail, const struct browser_setup *setup, const struct profile *profile,
		struct error *err)
{
	struct pipes pipes;

	if (worker_is_sandboxed() && landlock_version() == 0)
		return fail(
			err, ERROR_PRECONDITION,
			"without Landlock the browser could read your files; enable it (Linux 5.13 or later), or unset config browser");
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	return jail_open_pipes(&pipes, err) && spawn(jail, setup, profile, &pipes, err) &&
	       jail_await(jail, &pipes, setup->program, err);
}

void jail_stop(const struct jail *jail)
{
	if (jail->pid)
		kill(-jail->pid, SIGKILL);
	while (wait(NULL) > 0)
		;
}
