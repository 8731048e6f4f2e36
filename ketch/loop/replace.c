#include "ketch/loop/replace.h"

#include <fcntl.h>
#include <libgen.h>

#include "base/alloc.h"
#include "ketch/loop/io.h"

#define SUFFIX_DIGITS 8

struct successor {
	int folder;
	const char *name;
	mode_t mode;
	struct span bytes;
	bool is_durable;
};

bool is_replacement_suffix(const char *suffix)
{
	return suffix[0] == '.' && strspn(suffix + 1, "0123456789abcdef") == SUFFIX_DIGITS &&
	       strcmp(suffix + 1 + SUFFIX_DIGITS, "~") == 0;
}

static bool fill(int fd, const struct successor *file, struct error *err)
{
	return io_write_all(fd, file->bytes, err) && (!file->is_durable || fsync(fd) == 0);
}

static bool write_successor(const struct successor *file, struct error *err)
{
	AUTO_FREE char *copy = xstrdup(file->name);
	AUTO_CLOSE int unnamed =
		openat(file->folder, dirname(copy), O_TMPFILE | O_WRONLY | O_CLOEXEC, file->mode);

	if (unnamed >= 0) {
		AUTO_FREE char *handle = xasprintf("/proc/self/fd/%d", unnamed);

		if (!fill(unnamed, file, err))
			return false;
		if (linkat(AT_FDCWD, handle, file->folder, file->name, AT_SYMLINK_FOLLOW) == 0)
			return true;
	}

	/* NFS has no unnamed files, and a chroot may have no /proc by which to name one. */
	AUTO_CLOSE int named = openat(file->folder, file->name,
				      O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->mode);

	return named >= 0 && fill(named, file, err);
}

static bool replace(const char *path, struct successor file, struct error *err)
{
	AUTO_FREE char *name = xasprintf("%s.%0*x~", path, SUFFIX_DIGITS, arc4random());

	file.name = name;
	if (write_successor(&file, err) && renameat(file.folder, name, file.folder, path) == 0)
		return true;

	int cause = errno;

	unlinkat(file.folder, name, 0);
	error_set(err, ERROR_INTERNAL, "%s", strerror(cause));
	errno = cause;
	return false;
}

bool file_replace(int folder, const char *path, mode_t mode, struct span bytes, struct error *err)
{
	return replace(path, (struct successor){ folder, NULL, mode, bytes }, err);
}

bool file_replace_durably(int folder, const char *path, mode_t mode, struct span bytes,
			  struct error *err)
{
	return replace(path, (struct successor){ folder, NULL, mode, bytes, true }, err);
}
