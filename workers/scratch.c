#include "workers/scratch.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/folder.h"

static int open_folder(const char *path)
{
	return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

bool scratch_lock(const char *folder)
{
	return flock(open_folder(folder), LOCK_EX) == 0;
}

/* An empty folder may be another run's newest, which is not locked yet. */
void scratch_sweep(const char *parent, const char *prefix, const char *sign)
{
	AUTO_FREE char *pattern = xasprintf("%s/%s*/%s", parent, prefix, sign);
	glob_t found = { 0 };

	glob(pattern, GLOB_NOSORT, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *path = found.gl_pathv[i];
		struct stat status;

		*strrchr(path, '/') = '\0';

		AUTO_CLOSE int folder = open_folder(path);

		if (folder >= 0 && fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
		    flock(folder, LOCK_EX | LOCK_NB) == 0)
			folder_remove(path);
	}
	globfree(&found);
}
