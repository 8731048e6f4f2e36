/*
 * Stands in libexec/ketch for each worker that is not static. A program can name its loader only by
 * an absolute path, so this starts the release's own, with the worker of its name in lib/.
 */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXIT_NOT_LOADED 127
#define ARGUMENTS_MAX 16

int main(int argc, char **argv)
{
	char own[PATH_MAX] = "", program[NAME_MAX + 3];
	char *name =
		readlink("/proc/self/exe", own, sizeof(own) - 1) > 0 ? strrchr(own, '/') : NULL;

	if (!name || argc < 1 || argc > ARGUMENTS_MAX)
		return EXIT_NOT_LOADED;
	*name++ = '\0';
	snprintf(program, sizeof(program), "./%s", name);

	/* Relative paths go on working for a worker that has lost the right to walk to them. */
	const char *command[7 + ARGUMENTS_MAX] = { name,   "--inhibit-cache", "--library-path",
						   ".",	   "--argv0",	      name,
						   program };

	memcpy(command + 7, argv + 1, (size_t)(argc - 1) * sizeof(*argv));
	if (chdir(own) == 0 && chdir("lib") == 0 && setenv("GCONV_PATH", "gconv", 1) == 0 &&
	    setenv("LOCPATH", "locale", 1) == 0)
		execv("../ld.so", (char **)command);
	fprintf(stderr, "%s: %s/ld.so: %s\n", name, own, strerror(errno));
	return EXIT_NOT_LOADED;
}
