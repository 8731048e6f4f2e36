#include "ketch/loop/detach.h"

#include <dirent.h>
#include <fcntl.h>

#include "base/span.h"
#include "ketch/loop/signals.h"

/* All of our own are close-on-exec, which none that came through an exec can be. */
static void close_inherited(void)
{
	DIR *open_files = opendir("/proc/self/fd");
	int64_t fd;

	if (!open_files)
		return;
	for (const struct dirent *entry; (entry = readdir(open_files));)
		if (span_to_int(span_of(entry->d_name), &fd) && fd > STDERR_FILENO &&
		    fcntl((int)fd, F_GETFD) == 0)
			close((int)fd);
	closedir(open_files);
}

bool detach(bool *is_child, struct error *err)
{
	AUTO_CLOSE int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
	pid_t pid = nothing < 0 ? -1 : fork();

	*is_child = pid == 0;
	if (!*is_child)
		return pid > 0 ||
		       fail(err, ERROR_INTERNAL, "cannot start a background process: %m");
	setsid();
	signals_renew();
	close_inherited();
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		dup2(nothing, fd);
	return true;
}
