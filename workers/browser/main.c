/*
 * ketch-browser is three things. This process starts the other two, reads nothing that a page has
 * touched, and cleans up after them. Chromium runs in a jail. The driver talks to it and to the
 * front, and can do nothing else. An attacker who owns Chromium or the driver gets the pages being
 * rendered, and can make requests in their names, which the front judges.
 *
 * Usage: ketch-browser SANDBOX SETUP
 */
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "workers/browser/driver.h"
#include "workers/browser/jail.h"
#include "workers/worker.h"

static bool read_setup(const char *argument, struct browser_setup *setup, struct error *err)
{
	AUTO(json) json_object *object = NULL;
	AUTO(bulk) struct bulk none = { 0 };

	return json_parse(span_of(argument), &object, err) &&
	       record_decode(&browser_setup_type, setup, object, &none, err);
}

static bool run_driver(const struct jail *jail, int *status, struct error *err)
{
	pid_t driver = fork();

	if (driver < 0)
		return fail(err, ERROR_INTERNAL, "cannot start a process: %m");
	if (driver == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		driver_run(jail->commands, jail->replies);
	}
	/* The browser's orphans come to us. */
	while (wait(status) != driver)
		;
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
