/* Where ketch keeps its files. Each returns an owned path, or NULL if there is no home to put it
 * in. */
#pragma once

#include "base/error.h"

char *path_of_config(void);
char *path_of_tags(void);
char *path_of_pages(void); /* a folder */

/* Expands a leading "~/". Never NULL. */
char *path_expand_home(const char *path);

/* Makes a folder and those above it, for their owner alone. */
MUST_CHECK bool path_make_folder(const char *path, struct error *err);
