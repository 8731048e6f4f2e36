/*
 * Unlike the headless browser this one is not jailed: it needs the display and the network, so only
 * Chromium's own sandbox confines its pages. It gets no key. Our driver is confined as ever.
 */
#include "workers/browser/window.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/folder.h"
#include "workers/browser/jail.h"
#include "workers/browser/window_driver.h"
#include "workers/keeper.h"
#include "workers/scratch.h"
#include "workers/worker.h"

#define THROWAWAY_PREFIX "ketch-window-"
#define SAVING_MS (5 * SECOND_MS) /* for the browser to write its cookies, and exit */
#define LOOK_EVERY_MS 10

static const char *const fixed_flags[] = {
	"--remote-debugging-pipe",
	"--no-startup-window",
	"--no-first-run",
	"--password-store=basic",
	"--no-default-browser-check",
	"--hide-crash-restore-bubble",
	/* Or it would call on its makers unasked. */
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-sync",
	"--disable-features=NetworkTimeServiceQuerying",
	"--component-updater=url-source=about:blank",
};

/* The file names the ketch that holds it. Our own ketch's last window is only just closing. */
static bool lock_profile(const char *path)
{
	AUTO_CLOSE int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	int64_t deadline_ms = monotonic_ms() + 2 * SAVING_MS;
	pid_t ketch = getppid(), holder = 0;

	while (flock(lock, LOCK_EX | LOCK_NB) < 0) {
		if (pread(lock, &holder, sizeof(holder), 0) < 0 || holder != ketch ||
		    monotonic_ms() >= deadline_ms)
			return false;
		poll(NULL, 0, LOOK_EVERY_MS);
	}
	(void)!pwrite(lock, &ketch, sizeof(ketch), 0);
	take_fd(&lock);
	return true;
}

/* Sets *throwaway, and the setup's profile within it, if the kept one is in use. */
static bool take_profile(struct window_setup *setup, char **throwaway, struct error *err)
{
	AUTO_FREE char *folder =
		xasprintf("%s/" THROWAWAY_PREFIX "XXXXXX", setup->temporary_folder);

	scratch_sweep(setup->temporary_folder, THROWAWAY_PREFIX, "profile");
	if (!lock_profile(setup->lock)) {
		if (!mkdtemp(folder) || !scratch_lock(folder))
			return fail(err, ERROR_PRECONDITION,
				    "cannot make a folder in %s: %m; set TMPDIR",
				    setup->temporary_folder);
		free(setup->profile);
		setup->profile = xasprintf("%s/profile", folder);
		*throwaway = TAKE(folder);
	}
	return ((mkdir(setup->profile, 0700) == 0 || errno == EEXIST) &&
		chmod(setup->profile, 0700) == 0) ||
	       fail(err, ERROR_PRECONDITION, "cannot make %s: %m", setup->profile);
}

static void execute(struct window_setup *setup)
{
	struct strlist argv = { 0 };

	strlist_add(&argv, setup->program);
	strlist_addf(&argv, "--user-data-dir=%s", setup->profile);
	FOR_EACH(flag, fixed_flags)
		strlist_add(&argv, *flag);
	/* It leaves as ketch's own requests do, whatever the desktop has set. */
	if (setup->proxy) {
		strlist_addf(&argv, "--proxy-server=%s", setup->proxy);
		/* Or any page could learn the true address, by a packet that no proxy carries. */
		strlist_add(&argv, "--webrtc-ip-handling-policy=disable_non_proxied_udp");
	} else {
		strlist_add(&argv, "--no-proxy-server");
	}
	if (setup->proxy_exceptions)
		strlist_addf(&argv, "--proxy-bypass-list=%s", setup->proxy_exceptions);
	if (setup->language)
		strlist_addf(&argv, "--accept-lang=%s", setup->language);
	strlist_add_owned(&argv, NULL);
	strlist_add_owned(&setup->environment, NULL);
	execve(argv.items[0], argv.items, setup->environment.items);
}

static bool start_browser(struct jail *browser, struct window_setup *setup, struct error *err)
{
	struct pipes pipes;

	if (!jail_open_pipes(&pipes, err))
		return false;

	pid_t pid = fork();

	if (pid < 0)
		return fail_to_fork(err);
	if (pid == 0) {
		if (jail_take_pipes(&pipes) && setpgid(0, 0) == 0 && chdir("/") == 0 &&
		    prctl(PR_SET_PDEATHSIG, SIGKILL) == 0)
			execute(setup);
		fputs(strerror(errno), stderr);
		_exit(EXIT_NOT_STARTED);
	}
	/* Here too, or an early kill could miss the group. */
	setpgid(pid, pid);
	browser->pid = pid;
	return jail_await(browser, &pipes, setup->program, err);
}

static bool run_driver(struct jail *browser, const struct window_setup *setup,
		       const char *throwaway, int *status, struct error *err)
{
	pid_t driver = fork();

	if (driver < 0)
		return fail_to_fork(err);
	if (driver == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		window_driver_run(browser->commands, browser->replies, setup, throwaway != NULL);
	}
	/* So the end of the driver is the end of the pipe, at which Chromium closes in good order.
	 */
	close(browser->commands);
	close(browser->replies);
	if (!keeper_confine(throwaway, err)) {
		kill(driver, SIGKILL);
		return false;
	}
	while (waitpid(driver, status, 0) < 0 && errno == EINTR)
		;
	return true;
}

static void stop_browser(pid_t pid, int64_t patience_ms)
{
	int64_t deadline_ms = monotonic_ms() + patience_ms;

	while (waitpid(pid, NULL, WNOHANG) == 0 && monotonic_ms() < deadline_ms)
		poll(NULL, 0, LOOK_EVERY_MS);
	jail_stop(&(struct jail){ pid });
}

void window_main(const char *argument)
{
	AUTO(window_setup) struct window_setup setup = { 0 };
	AUTO(json) json_object *object = NULL;
	AUTO(bulk) struct bulk none = { 0 };
	AUTO(error) struct error err = { 0 };
	AUTO_FREE char *throwaway = NULL;
	struct jail browser = { 0 };
	int status = 0;

	umask(077);

	bool ran = json_parse(span_of(argument), &object, &err) &&
		   record_decode(&window_setup_type, &setup, object, &none, &err) &&
		   take_profile(&setup, &throwaway, &err) &&
		   start_browser(&browser, &setup, &err) &&
		   run_driver(&browser, &setup, throwaway, &status, &err);

	if (browser.pid)
		stop_browser(browser.pid, ran ? SAVING_MS : 0);
	if (throwaway)
		folder_remove(throwaway);
	if (!ran)
		worker_give_up(&err);
	keeper_end_as(status);
}
