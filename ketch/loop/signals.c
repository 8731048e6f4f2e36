#include "ketch/loop/signals.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/eventfd.h>

#include "base/error.h"

static int arrivals = -1;
static volatile sig_atomic_t first;

static void on_signal(int number)
{
	static volatile sig_atomic_t count;
	int saved = errno;

	first = first ?: number;
	/* timeout(1) signals the process and then its group, which is not yet impatience. */
	if (++count > 2 || eventfd_write(arrivals, 1) < 0)
		_exit(ERROR_CANCELLED);
	errno = saved;
}

int signals_watch(void)
{
	/* No SA_RESTART: a call that blocks outside the loop, on a FIFO say, must end too. */
	struct sigaction action = { .sa_handler = on_signal };
	sigset_t none;

	arrivals = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	/* Inherited as ignored, it would hide how workers end. */
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	return arrivals;
}

void signals_renew(void)
{
	AUTO_CLOSE int own = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

	dup3(own, arrivals, O_CLOEXEC);
}

int signals_first(void)
{
	return first;
}
