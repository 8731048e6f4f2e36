/* The files that `extract` is to read: those named, and those in the folders that are named. */
#pragma once

#include "base/error.h"
#include "base/strlist.h"

struct file_list {
	struct strlist paths;
	struct strlist names; /* one for each path, relative and unlike the others */
	bool has_folder;
	size_t passed_over; /* each with a warning */
};

/* What an earlier run wrote to `out_folder`, which may be NULL, is not listed. */
MUST_CHECK bool file_list_read(struct file_list *list, const struct strlist *args,
			       const char *out_folder, struct error *err);
void file_list_release(struct file_list *list);
DEFINE_AUTO_RELEASE(file_list)
