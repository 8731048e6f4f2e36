/* Runs a fuzz target on each file that is named, without libFuzzer. */
#include <err.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "tests/fuzz/fuzz.h"

static void replay(const char *path)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) < 0)
		err(EXIT_FAILURE, "%s", path);

	/* With no room to spare, so that ASan sees a read past the end. */
	size_t size = (size_t)status.st_size;
	AUTO_FREE uint8_t *data = xmalloc(size);

	if (read(fd, data, size) != status.st_size)
		err(EXIT_FAILURE, "%s", path);
	fprintf(stderr, "replaying %s\n", path);
	LLVMFuzzerTestOneInput(data, size);
}

int main(int argc, char **argv)
{
	LLVMFuzzerInitialize(&argc, &argv);
	for (int i = 1; i < argc; i++)
		replay(argv[i]);
	return EXIT_SUCCESS;
}
