#include "base/folder.h"

#include <ftw.h>
#include <unistd.h>

#define OPEN_FOLDERS_MAX 16

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	/* Not remove(), which gives up on a folder if Landlock refuses its first try, an unlink. */
	(void)(type == FTW_DP || type == FTW_DNR ? rmdir(path) : unlink(path));
	return 0;
}

void folder_remove(const char *path)
{
	nftw(path, remove_entry, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS);
}
