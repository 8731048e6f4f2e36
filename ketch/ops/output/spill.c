#include "ketch/ops/output/spill.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "ketch/common/digest.h"
#include "ketch/common/paths.h"
#include "ketch/loop/replace.h"
#include "ketch/options/option.h"

#define LIFETIME_MS DAY_MS

static void remove_older_than(int64_t wall_ms)
{
	AUTO_FREE char *path = path_of_spills();
	DIR *folder = path ? opendir(path) : NULL;
	struct stat status;

	if (!folder)
		return;
	for (const struct dirent *entry; (entry = readdir(folder));)
		if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
		    status.st_mtime < wall_ms / SECOND_MS)
			unlinkat(dirfd(folder), entry->d_name, 0);
	closedir(folder);
}

void spill_clear(void)
{
	remove_older_than(INT64_MAX);
}

char *spill_write(struct span text, struct error *err)
{
	static int64_t next_sweep_ms;
	AUTO_FREE char *folder = path_of_spills();

	if (!folder) {
		error_set(err, ERROR_PRECONDITION,
			  "there is no folder for %s; set HOME or KETCH_CACHE_DIR",
			  option_name("spill"));
		return NULL;
	}
	if (monotonic_ms() >= next_sweep_ms) {
		remove_older_than(wall_clock_ms() - LIFETIME_MS);
		next_sweep_ms = monotonic_ms() + HOUR_MS;
	}

	AUTO_FREE char *path = xasprintf("%s/%s.md", folder, digest_short(text).hex);

	if (path_make_folder(folder, err) && file_replace(AT_FDCWD, path, 0600, text, err))
		return path_absolute(path);
	error_prefix(err, "cannot write %s", path);
	return NULL;
}
