/*
 * Usage: stopwatch COMMAND...
 *
 * Runs a command with its output discarded, and prints its wall time and CPU time in ms and the
 * peak memory of its largest process in MiB. Started from Python, it would inherit Python's peak.
 */
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#include "base/common.h"

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double in_ms(struct timeval time)
{
	return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

int main(int argc, char **argv)
{
	posix_spawn_file_actions_t files;
	struct rusage usage;
	pid_t pid;
	int status;

	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);

	double start_ms = now_ms();

	if (argc < 2 || posix_spawnp(&pid, argv[1], &files, NULL, argv + 1, environ) != 0 ||
	    wait4(pid, &status, 0, &usage) < 0)
		return EXIT_FAILURE;
	printf("%f %f %f\n", now_ms() - start_ms, in_ms(usage.ru_utime) + in_ms(usage.ru_stime),
	       (double)usage.ru_maxrss / 1024);
	posix_spawn_file_actions_destroy(&files);
	return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}
