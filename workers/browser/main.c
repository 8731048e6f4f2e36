/*
 * ketch-browser is three things. This process starts the other two, confines itself, and limits
 * and cleans up after them. Chromium runs in a jail. The driver talks to it and
 * to the front, and can do nothing else. An attacker who owns Chromium or the driver gets the pages
 * being rendered, and can make requests in their names, which the front judges.
 *
 * Usage: ketch-browser SANDBOX SETUP
 */
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "workers/browser/driver.h"
#include "workers/browser/jail.h"
#include "workers/browser/memory.h"
#include "workers/browser/window.h"
#include "workers/footprint.h"
#include "workers/keeper.h"
#include "workers/worker.h"

static bool read_setup(const char *argument, struct browser_setup *setup, struct error *err)
{
	AUTO(json) json_object *object = NULL;
	AUTO(bulk) struct bulk none = { 0 };

	return json_parse(span_of(argument), &object, err) &&
	       record_decode(&browser_setup_type, setup, object, &none, err);
}

static bool keep_watch(const struct jail *jail, const char *scratch, pid_t driver, int *status,
		       struct error *err)
{
	AUTO_CLOSE int its_end = (int)syscall(SYS_pidfd_open, driver, 0);

	/* Before Linux 5.3 the driver's end is only seen a little later. */
	if (its_end < 0 && errno != ENOSYS)
		return fail_for_now(err, TROUBLE_LOCAL, ERROR_INTERNAL,
				    "cannot watch the browser: %m");
	if (!keeper_confine(scratch, err))
		return false;
	/* The browser's orphans come to us. */
	for (pid_t ended; (ended = waitpid(-1, status, WNOHANG)) != driver;) {
		struct pollfd watched = { its_end, POLLIN };

		if (ended > 0)
			continue;
		if (!worker_poll(&watched, 1, FOOTPRINT_EVERY_MS, err))
			return false;
		if (!watched.revents)
			memory_enforce(jail->pid);
	}
	return true;
}

static bool run_driver(const struct jail *jail, const char *scratch, int *status, struct error *err)
{
	memory_share_count();

	pid_t driver = fork();

	if (driver < 0)
		return fail_to_fork(err);
	if (driver == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		driver_run(jail->commands, jail->replies);
	}
	if (keep_watch(jail, scratch, driver, status, err))
		return true;
	kill(driver, SIGKILL);
	return false;
}

int main(int argc, char **argv)
{
	const char *argument = worker_begin(argc, argv)[0];
	AUTO(browser_setup) struct browser_setup setup = { 0 };
	AUTO(error) struct error err = { 0 };
	struct profile profile = { 0 };
	struct jail jail = { 0 };
	int status = 0;

	/* The end of stdin tells of the front's death, and leaves time to clean up. */
	prctl(PR_SET_PDEATHSIG, 0);
	if (span_starts(span_of(argument), WINDOW_ARGUMENT))
		window_main(argument + strlen(WINDOW_ARGUMENT));

	bool ran = read_setup(argument, &setup, &err) && profile_make(&profile, &setup, &err) &&
		   jail_start(&jail, &setup, &profile, &err) &&
		   run_driver(&jail, profile.folder, &status, &err);

	jail_stop(&jail);
	profile_release(&profile);
	if (!ran)
		worker_give_up(&err);
	keeper_end_as(status);
}
