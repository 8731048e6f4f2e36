/*
 * ketch-store keeps finished pages in SQLite. It can use the regular files of one folder and
 * nothing else. An attacker who owns it gets the cached pages, but no key and no network.
 *
 * Usage: ketch-store SANDBOX FOLDER
 */
#include <sys/stat.h>

#include "workers/store/page_file.h"
#include "workers/store/pages.h"

int main(int argc, char **argv)
{
	const char *folder = worker_begin(argc, argv)[0];

	if (!folder)
		return EXIT_FAILURE;
	umask(077);
	database_init();
	page_file_locate(folder);
	worker_lock_down(&store_policy, (struct path_rule[]){ { folder, PATH_OWN }, { 0 } });
	while (worker_serve_one(page_handlers))
		pages_note_use();
	page_file_close();
	worker_exit(EXIT_SUCCESS);
}
