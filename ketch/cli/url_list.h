/* The ways to give a command its URLs: arguments, JSON, or a list or table in a file or on stdin.
 */
#pragma once

#include "base/error.h"
#include "base/strlist.h"

/* Sets *is_list unless the input was one URL, typed as such. Fails with ERROR_VALIDATION. */
MUST_CHECK bool url_list_read(const struct strlist *args, struct strlist *urls, bool *is_list,
			      struct error *err);

/* False for a terminal, /dev/null or another device, from which no input is to be expected. */
bool stdin_has_input(void);

/* Whether a file's ending is one that lists of URLs have. */
bool is_named_as_list(const char *path);
