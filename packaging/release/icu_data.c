/*
 * Takes the place of libicudata, of which each static program would hold a copy. The data is one
 * file beside the workers, and is mapped to the address where ICU expects it.
 */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unicode/utypes.h>
#include <unistd.h>

#define EXIT_NOT_LOADED 127
#define FILE_NAME "/icu.dat"
#define DATA_MAX_BYTES (16 << 20)
#define LARGEST_PAGE_BYTES 65536

char U_ICUDATA_ENTRY_POINT[DATA_MAX_BYTES] __attribute__((aligned(LARGEST_PAGE_BYTES)));

__attribute__((constructor(101))) static void map_data(void)
{
	char path[PATH_MAX + sizeof(FILE_NAME)] = "";
	char *name = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
	struct stat status;

	if (name)
		memcpy(name, FILE_NAME, sizeof(FILE_NAME));

	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0 || fstat(fd, &status) < 0 || status.st_size > DATA_MAX_BYTES ||
	    mmap(U_ICUDATA_ENTRY_POINT, (size_t)status.st_size, PROT_READ, MAP_PRIVATE | MAP_FIXED,
		 fd, 0) == MAP_FAILED) {
		fprintf(stderr, "ketch: cannot map %s\n", path);
		_exit(EXIT_NOT_LOADED);
	}
	close(fd);
}
