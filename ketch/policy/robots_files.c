#include "ketch/policy/robots_files.h"

#include "base/alloc.h"

#define KEPT_MAX 64

static void drop(struct robots_file *file)
{
	LIST_REMOVE(file, link);
	free(file->origin);
	error_release(&file->error);
	robots_reply_release(&file->rules);
	free(file);
}

void robots_files_release(struct robots_files *files)
{
	for (struct robots_file *file = LIST_FIRST(&files->list), *next; file; file = next) {
		next = LIST_NEXT(file, link);
		drop(file);
	}
}

struct robots_file *robots_files_get(struct robots_files *files, const char *origin)
{
	struct robots_file *file, *next;
	size_t count = 0;

	for (file = LIST_FIRST(&files->list); file && strcmp(file->origin, origin) != 0;
	     file = next) {
		next = LIST_NEXT(file, link);
		if (++count > KEPT_MAX && !file->is_loading)
			drop(file);
	}
	if (file) {
		LIST_REMOVE(file, link);
	} else {
		file = xcalloc(1, sizeof(*file));
		file->origin = xstrdup(origin);
	}
	LIST_INSERT_HEAD(&files->list, file, link);
	return file;
}
