#include "workers/footprint.h"

#include <dirent.h>
#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/span.h"

#define BLOCK_BYTES (4 * KIB)

DEFINE_AUTO_FREE(listing, DIR *, closedir)
DEFINE_AUTO_FREE(walk, FTS *, fts_close)

static int64_t memory_of(pid_t pid)
{
	static const char *const kinds[] = { "\nRssAnon:", "\nRssShmem:", "\nVmSwap:" };
	AUTO_FREE char *path = xasprintf("/proc/%d/status", pid);
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	char status[16 * KIB] = "";
	int64_t bytes = 0;

	if (fd < 0 || read(fd, status, sizeof(status) - 1) < 0)
		return 0; /* it has ended */
	FOR_EACH(kind, kinds) {
		const char *line = strstr(status, *kind);

		if (line)
			bytes += KIB * strtoll(line + strlen(*kind), NULL, 10);
	}
	return bytes;
}

struct group_memory footprint_of_group(pid_t group)
{
	AUTO(listing) DIR *processes = opendir("/proc");
	struct group_memory memory = { 0 };
	int64_t pid;

	for (const struct dirent *entry; processes && (entry = readdir(processes));) {
		if (!span_to_int(span_of(entry->d_name), &pid) || getpgid((pid_t)pid) != group)
			continue;

		int64_t bytes = memory_of((pid_t)pid);

		memory.total_bytes += bytes;
		if (bytes > memory.largest_bytes) {
			memory.largest_bytes = bytes;
			memory.largest = (pid_t)pid;
		}
	}
	return memory;
}

int64_t footprint_of_folder(const char *path)
{
	AUTO(walk)
	FTS *walk = allocated(
		fts_open((char *[]){ (char *)path, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
	int64_t bytes = 0;

	for (const FTSENT *entry; (entry = fts_read(walk));)
		bytes += MAX(entry->fts_info == FTS_F ? entry->fts_statp->st_size : 0, BLOCK_BYTES);
	return bytes;
}
