#include "workers/browser/profile.h"

#include <fcntl.h>
#include <fts.h>
#include <grp.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/folder.h"
#include "workers/scratch.h"

#define PREFIX "ketch-browser-"
#define NOBODY 65534

DEFINE_AUTO_FREE(walk, FTS *, fts_close)

static char *parent_of(const char *path)
{
	return xstrndup(path, (size_t)(strrchr(path, '/') - path));
}

/* A script in the home folder must not open all of that folder to the browser. */
static char *files_of(const char *program)
{
	AUTO_FREE char *folder = parent_of(program);
	AUTO_FREE char *sign = xasprintf("%s/icudtl.dat", folder);

	return access(sign, F_OK) == 0 ? TAKE(folder) : xstrdup(program);
}

static bool anyone_can_reach(const char *path)
{
	struct stat status;

	if (!*path)
		return true;

	AUTO_FREE char *parent = parent_of(path);

	return stat(path, &status) == 0 && (status.st_mode & S_IXOTH) && anyone_can_reach(parent);
}

static bool copy_file(const char *from, const char *to)
{
	AUTO_CLOSE int in = open(from, O_RDONLY | O_CLOEXEC);
	AUTO_CLOSE int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0755);
	ssize_t len;

	while ((len = sendfile(out, in, NULL, GIB)) > 0)
		;
	return len == 0;
}

static bool mirror_entry(const FTSENT *entry, const char *to)
{
	if (entry->fts_info == FTS_D)
		return mkdir(to, 0755) == 0 && chown(to, NOBODY, NOBODY) == 0;
	if (entry->fts_info != FTS_F)
		return true;
	/* A link saves copying 250 MB, but keeps the mode, and cannot cross file systems. */
	return ((entry->fts_statp->st_mode & S_IROTH) && link(entry->fts_path, to) == 0) ||
	       copy_file(entry->fts_path, to);
}

/* What root installed lies in a home that is closed to others, and Chromium reads it by path. */
static bool mirror_program(struct profile *profile, struct error *err)
{
	AUTO_FREE char *files = TAKE(profile->program_files), *program = TAKE(profile->program);
	AUTO(walk)
	FTS *walk =
		allocated(fts_open((char *[]){ files, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
	size_t shared = strlen(files);

	profile->program_files = xasprintf("%s/program", profile->folder);
	profile->program = xasprintf("%s%s", profile->program_files, program + shared);
	for (const FTSENT *entry; (entry = fts_read(walk));) {
		AUTO_FREE char *to =
			xasprintf("%s%s", profile->program_files, entry->fts_path + shared);

		if (!mirror_entry(entry, to))
			return fail(err, ERROR_PRECONDITION, "cannot copy %s to %s: %m",
				    entry->fts_path, to);
	}
	return true;
}

static bool leave_root(struct profile *profile, struct error *err)
{
	if (!anyone_can_reach(profile->program) && !mirror_program(profile, err))
		return false;
	if (chown(profile->home, NOBODY, NOBODY) < 0 ||
	    chown(profile->folder, NOBODY, NOBODY) < 0 || setgroups(0, NULL) < 0 ||
	    setgid(NOBODY) < 0 || setuid(NOBODY) < 0)
		return fail(
			err, ERROR_PRECONDITION,
			"the browser must not run as root, and cannot become user %d: %m; run ketch as another user",
			NOBODY);
	return true;
}

bool profile_make(struct profile *profile, const struct browser_setup *setup, struct error *err)
{
	bool is_root = geteuid() == 0;
	const char *parent = is_root && !anyone_can_reach(setup->temporary_folder)
				     ? "/tmp"
				     : setup->temporary_folder;
	AUTO_FREE char *folder = xasprintf("%s/" PREFIX "XXXXXX", parent);

	umask(022);
	scratch_sweep(parent, PREFIX, "home");
	if (!mkdtemp(folder))
		return fail(err, ERROR_PRECONDITION, "cannot make a folder in %s: %m; set TMPDIR",
			    parent);
	profile->home = xasprintf("%s/home", folder);
	profile->folder = TAKE(folder);
	profile->program = xstrdup(setup->program);
	profile->program_files = files_of(setup->program);
	if (!scratch_lock(profile->folder) || mkdir(profile->home, 0700) < 0)
		return fail(err, ERROR_PRECONDITION, "cannot make %s: %m; set TMPDIR",
			    profile->home);
	if (is_root && !leave_root(profile, err))
		return false;
	if (is_root)
		scratch_sweep(parent, PREFIX, "home");
	return true;
}

void profile_release(struct profile *profile)
{
	if (profile->folder)
		folder_remove(profile->folder);
	free(profile->folder);
	free(profile->home);
	free(profile->program);
	free(profile->program_files);
	*profile = (struct profile){ 0 };
}
