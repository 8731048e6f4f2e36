/*
 * ketch-unzip unpacks one downloaded archive. It can make plain files and folders inside one empty
 * folder, and no links. An attacker who owns it decides what that folder holds, as the archive's
 * author does anyway.
 *
 * Usage: ketch-unzip SANDBOX FOLDER
 */
#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>

#include "base/alloc.h"
#include "ipc/unzip.h"
#include "workers/worker.h"

#define ENTRIES_MAX 10000
#define UNPACKED_MAX_BYTES GIB

DEFINE_AUTO_FREE(archive, struct archive *, archive_read_free)

static int folder;
static int64_t unpacked_bytes;

static bool stays_inside(const char *path)
{
	for (struct span rest = span_of(path); rest.len;)
		if (span_equals(span_cut(&rest, '/'), ".."))
			return false;
	return path && path[0] && path[0] != '/';
}

static bool fail_as_damaged(struct archive *archive, struct error *err)
{
	return fail(err, ERROR_UPSTREAM, "the archive is damaged (%s); try again",
		    archive_error_string(archive) ?: "no reason was given");
}

static bool fail_as_unwritable(struct error *err)
{
	return fail(err, ERROR_INTERNAL, "cannot unpack the archive: %m");
}

/* Makes each folder whose name ends at a slash. */
static bool make_folders(const char *path, struct error *err)
{
	for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
		AUTO_FREE char *parent = xstrndup(path, (size_t)(slash - path));

		if (mkdirat(folder, parent, 0755) < 0 && errno != EEXIST)
			return fail_as_unwritable(err);
	}
	return true;
}

static bool write_file(struct archive *archive, const char *path, mode_t mode, struct error *err)
{
	AUTO_CLOSE int file = openat(folder, path, O_WRONLY | O_CREAT | O_EXCL, mode);
	char piece[64 * KIB];
	ssize_t len;

	if (file < 0)
		return fail_as_unwritable(err);
	while ((len = archive_read_data(archive, piece, sizeof(piece))) > 0) {
		unpacked_bytes += len;
		if (unpacked_bytes > UNPACKED_MAX_BYTES)
			return fail(err, ERROR_UPSTREAM, "the archive passes the limit of 1 GiB");
		errno = ENOSPC; /* which a short write does not say */
		if (write(file, piece, (size_t)len) != len)
			return fail_as_unwritable(err);
	}
	return len == 0 || fail_as_damaged(archive, err);
}

static bool unpack_entry(struct archive *archive, struct archive_entry *entry, struct error *err)
{
	const char *path = archive_entry_pathname(entry);
	mode_t mode = archive_entry_mode(entry);

	if (!stays_inside(path) || !(S_ISREG(mode) || S_ISDIR(mode)))
		return fail(err, ERROR_UPSTREAM,
			    "refused the archive, which has a link or an entry outside its folder");
	return make_folders(path, err) &&
	       (S_ISDIR(mode) || write_file(archive, path, mode & S_IXUSR ? 0755 : 0644, err));
}

static bool unzip(void *request, void *reply, struct error *err)
{
	const struct buf *body = &((const struct unzip_request *)request)->body;
	AUTO(archive) struct archive *archive = allocated(archive_read_new());
	struct archive_entry *entry;

	if (archive_read_support_format_zip_seekable(archive) != ARCHIVE_OK ||
	    archive_read_open_memory(archive, buf_string(body), body->len) != ARCHIVE_OK)
		return fail_as_damaged(archive, err);
	for (int count = 0; count <= ENTRIES_MAX; count++) {
		int status = archive_read_next_header(archive, &entry);

		if (status != ARCHIVE_OK)
			return status == ARCHIVE_EOF || fail_as_damaged(archive, err);
		if (!unpack_entry(archive, entry, err))
			return false;
	}
	return fail(err, ERROR_UPSTREAM, "the archive passes the limit of %d entries", ENTRIES_MAX);
}

static const struct handler handlers[] = {
	{ &unzip_request_type, &done_type, unzip },
	{ 0 },
};

int main(int argc, char **argv)
{
	const char *path = worker_begin(argc, argv)[0];

	/* The browser may run as another user than the one who installs it. */
	umask(022);
	tzset();
	folder = open(path ?: "", O_PATH | O_DIRECTORY);
	worker_lock_down(&unzip_policy, (struct path_rule[]){ { path, PATH_SCRATCH }, { 0 } });
	worker_serve_one(handlers);
	worker_exit(EXIT_SUCCESS);
}
