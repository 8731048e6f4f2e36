#include "ketch/config/leftovers.h"

#include <dirent.h>
#include <libgen.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "ketch/loop/replace.h"

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

DEFINE_AUTO_FREE(folder, DIR *, closedir)

/* Release 1.0.0 used mkstemp(), whose six letters ".backup" has too. Few draws lack a capital. */
static bool is_mkstemp_suffix(const char *suffix)
{
	return suffix[0] == '.' && strlen(suffix) == 7 &&
	       strspn(suffix + 1, LOWER UPPER DIGITS) == 6 && strpbrk(suffix, UPPER);
}

/* People write ".Backup", ".myCopy" and ".OLD123", and not ".x7GqTb". */
static bool is_no_word(const char *suffix)
{
	size_t runs = 0;

	for (const char *c = suffix + 1; *c; runs++)
		c += strspn(c, LOWER) ?: strspn(c, UPPER) ?: strspn(c, DIGITS);
	return runs > 3 && strpbrk(suffix + 2, UPPER) && strpbrk(suffix, LOWER);
}

static bool is_own_private_file(const char *path)
{
	struct stat status;

	return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
	       (status.st_mode & 077) == 0;
}

struct strlist leftovers_find(const char *config_path)
{
	AUTO_FREE char *target = realpath(config_path, NULL) ?: xstrdup(config_path);
	AUTO_FREE char *copy = xstrdup(target);
	AUTO(folder) DIR *folder = opendir(dirname(copy));
	const char *slash = strrchr(target, '/'), *name = slash ? slash + 1 : target;
	struct strlist paths = { 0 };

	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		if (!span_starts(span_of(entry->d_name), name))
			continue;

		const char *suffix = entry->d_name + strlen(name);
		AUTO_FREE char *path = xasprintf("%s%s", target, suffix);

		if ((is_replacement_suffix(suffix) || is_mkstemp_suffix(suffix)) &&
		    is_own_private_file(path))
			strlist_add_owned(&paths, TAKE(path));
	}
	return paths;
}

void leftovers_remove(const char *config_path)
{
	AUTO(strlist) struct strlist paths = leftovers_find(config_path);

	for (size_t i = 0; i < paths.count; i++) {
		const char *suffix = strrchr(paths.items[i], '.');

		if (is_replacement_suffix(suffix) || is_no_word(suffix))
			unlink(paths.items[i]);
	}
}
