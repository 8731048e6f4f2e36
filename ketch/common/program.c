#include "ketch/common/program.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/alloc.h"
#include "base/buf.h"
#include "base/places.h"
#include "ketch/loop/task.h"

#define OUTPUT_MAX_BYTES 4096

static bool take_word(const char **rest, struct buf *word)
{
	const char *c = *rest;
	char quote = '\0';

	for (; *c && (quote || !ascii_is_space(*c)); c++) {
		if (*c == quote)
			quote = '\0';
		else if (!quote && (*c == '\'' || *c == '"'))
			quote = *c;
		else if (*c == '\\' && c[1] && (!quote || (quote == '"' && strchr("\"\\$`", c[1]))))
			buf_add_char(word, *++c);
		else
			buf_add_char(word, *c);
	}
	*rest = c;
	return !quote;
}

bool command_split(const char *command, struct strlist *words, struct error *err)
{
	while (*command) {
		AUTO(buf) struct buf word = { 0 };

		if (ascii_is_space(*command))
			command++;
		else if (take_word(&command, &word))
			strlist_add_owned(words, buf_detach(&word));
		else
			return fail(err, ERROR_VALIDATION, "has a quote that is never closed");
	}
	return true;
}

static bool is_executable(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *program_find(const char *name)
{
	AUTO_FREE char *expanded = path_expand_home(name);

	if (strchr(name, '/'))
		return is_executable(expanded) ? TAKE(expanded) : NULL;
	for (struct span folders = span_of(getenv("PATH") ?: "/usr/bin:/bin"); folders.len;) {
		struct span folder = span_cut(&folders, ':');
		AUTO_FREE char *path = xasprintf("%.*s/%s", SPAN_ARGS(folder), name);

		/* A relative entry would run whatever lies in the current folder. */
		if (span_starts(folder, "/") && is_executable(path))
			return TAKE(path);
	}
	return NULL;
}

struct strlist program_environment(const char *const *names)
{
	struct strlist variables = { 0 };

	for (; *names; names++)
		if (getenv(*names))
			strlist_addf(&variables, "%s=%s", *names, getenv(*names));
	return variables;
}

static bool spawn(const char *const *argv, const char *const *variables, int out, pid_t *pid)
{
	AUTO_FREE char *path = program_find(argv[0]);
	AUTO(strlist) struct strlist environment = program_environment(variables);
	posix_spawn_file_actions_t files;
	posix_spawnattr_t attributes;

	strlist_add_owned(&environment, NULL);
	if (posix_spawnattr_init(&attributes) ||
	    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID) ||
	    posix_spawn_file_actions_init(&files) ||
	    posix_spawn_file_actions_adddup2(&files, out, STDOUT_FILENO) ||
	    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDWR, 0) ||
	    posix_spawn_file_actions_adddup2(&files, STDIN_FILENO, STDERR_FILENO))
		out_of_memory();

	bool started = path && posix_spawn(pid, path, &files, &attributes, (char **)argv,
					   environment.items) == 0;

	posix_spawn_file_actions_destroy(&files);
	posix_spawnattr_destroy(&attributes);
	return started;
}

static bool read_to_end(int fd, int64_t deadline_ms, struct buf *output)
{
	struct pollfd readable = { fd, POLLIN };
	AUTO(error) struct error cancelled = { 0 };
	char bytes[OUTPUT_MAX_BYTES];

	while (monotonic_ms() < deadline_ms && output->len < OUTPUT_MAX_BYTES &&
	       task_wait((struct wait){ NULL, &readable, 1, deadline_ms }, &cancelled)) {
		ssize_t got = readable.revents ? read(fd, bytes, sizeof(bytes)) : -1;

		if (got == 0)
			return true;
		buf_add(output, bytes, (size_t)MAX(got, 0));
	}
	return false;
}

char *program_output(const char *const *argv, const char *const *variables, int64_t timeout_ms)
{
	int64_t deadline_ms = monotonic_ms() + timeout_ms;
	AUTO(buf) struct buf output = { 0 };
	int ends[2] = { -1, -1 }, status = -1;
	pid_t pid;
	bool started = pipe2(ends, O_CLOEXEC) == 0 && spawn(argv, variables, ends[1], &pid);
	AUTO_CLOSE int from_program = ends[0];

	descriptor_cleanup(&ends[1]);
	if (!started)
		return NULL;
	if (read_to_end(from_program, deadline_ms, &output))
		while (monotonic_ms() < deadline_ms) {
			if (waitpid(pid, &status, WNOHANG) == pid)
				return status == 0 ? buf_detach(&output) : NULL;
			task_suspend((struct wait){ .deadline_ms = monotonic_ms() + 1 });
		}
	kill(-pid, SIGKILL);
	waitpid(pid, NULL, 0);
	return NULL;
}
