#include "sandbox/hiding.h"

#include <dirent.h>
#include <sys/stat.h>

#include "base/alloc.h"

DEFINE_AUTO_FREE(folder, DIR *, closedir)

static bool is_same_file(const struct stat *file, const char *path)
{
	struct stat other;

	return stat(path, &other) == 0 && other.st_dev == file->st_dev &&
	       other.st_ino == file->st_ino;
}

static void add_around(struct strlist *allowed, const char *path, const struct strlist *hidden);

static void add_entries(struct strlist *allowed, const char *path, const struct strlist *hidden)
{
	AUTO(folder) DIR *folder = opendir(*path ? path : "/");

	for (const struct dirent *entry; folder && (entry = readdir(folder));)
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
			AUTO_FREE char *inner = xasprintf("%s/%s", path, entry->d_name);

			add_around(allowed, inner, hidden);
		}
}

static void add_around(struct strlist *allowed, const char *path, const struct strlist *hidden)
{
	AUTO_FREE char *as_folder = xasprintf("%s/", path);
	bool holds_hidden = false;
	struct stat status;

	/* A rule on a link would apply to its target, which is judged under its own name. */
	if (lstat(path, &status) < 0 || S_ISLNK(status.st_mode))
		return;
	for (size_t i = 0; i < hidden->count; i++) {
		if (is_same_file(&status, hidden->items[i]))
			return;
		holds_hidden |= span_starts(span_of(hidden->items[i]), as_folder);
	}
	if (holds_hidden)
		add_entries(allowed, path, hidden);
	else
		strlist_add(allowed, path);
}

/* Of a path that does not exist yet, the part that does is resolved. */
static char *resolve(const char *path)
{
	char *resolved = realpath(path, NULL);
	const char *slash = strrchr(path, '/');

	if (resolved || slash == path || strcmp(path, ".") == 0)
		return resolved ?: xstrdup(path);

	AUTO_FREE char *parent = slash ? xstrndup(path, (size_t)(slash - path)) : xstrdup(".");
	AUTO_FREE char *resolved_parent = resolve(parent);

	return xasprintf("%s/%s", resolved_parent, slash ? slash + 1 : path);
}

struct strlist paths_around(const struct strlist *hidden)
{
	AUTO(strlist) struct strlist resolved = { 0 };
	struct strlist allowed = { 0 };

	for (size_t i = 0; i < hidden->count; i++)
		strlist_add_owned(&resolved, resolve(hidden->items[i]));
	add_entries(&allowed, "", &resolved);
	return allowed;
}
