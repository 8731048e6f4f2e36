/*
 * ketch-browser is three things. This process starts the other two, reads nothing that a page has
 * touched, and limits and cleans up after them. Chromium runs in a jail. The driver talks to it and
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
#include "workers/footprint.h"
#include "workers/worker.h"

static bool read_setup(const char *argument, struct browser_setup *setup, struct error *err)
{
	AUTO(json) json_object *object = NULL;
	AUTO(bulk) struct bulk none = { 0 };

	return json_parse(span_of(argument), &object, err) &&
	       record_decode(&browser_setup_type, setup, object, &none, err);
}

static int keep_watch(const struct jail *jail, pid_t driver)
{
	AUTO_CLOSE int its_end = (int)syscall(SYS_pidfd_open, driver, 0);
	int status = 0;

	/* The browser's orphans come to us. */
	for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) != driver;)
		if (ended <= 0 &&
		    poll(&(struct pollfd){ its_end, POLLIN }, 1, FOOTPRINT_EVERY_MS) == 0)
			memory_enforce(jail->pid);
	return status;
}

static bool run_driver(const struct jail *jail, int *status, struct error *err)
{
	memory_share_count();

	pid_t driver = fork();

	if (driver < 0)
		return fail_for_now(err, TROUBLE_LOCAL, ERROR_INTERNAL,
				    "cannot start a process: %m");
	if (driver == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		driver_run(jail->commands, jail->replies);
	}
	*status = keep_watch(jail, driver);
	return true;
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

	bool ran = read_setup(argument, &setup, &err) && profile_make(&profile, &setup, &err) &&
		   jail_start(&jail, &setup, &profile, &err) && run_driver(&jail, &status, &err);

	jail_stop(&jail);
	profile_release(&profile);
	if (!ran)
		worker_give_up(&err);
	/* The front is to learn how the driver ended, and no core is wanted of this process. */
	prctl(PR_SET_DUMPABLE, 0);
	if (WIFSIGNALED(status))
		raise(WTERMSIG(status));
	worker_exit(WEXITSTATUS(status));
}
