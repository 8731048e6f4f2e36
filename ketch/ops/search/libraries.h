/* Indexed libraries, as the front sees them. */
#pragma once

#include "ipc/libraries.h"
#include "ketch/ops/search/findings.h"

/* Refuses, with ERROR_VALIDATION, a name that could be taken for a provider's id or for a URL. */
MUST_CHECK bool library_check_name(const char *name, struct error *err);

/* Creates nothing. Finding none is no failure. */
MUST_CHECK bool libraries_find(const struct library_get *wanted, struct library_list *list,
			       struct error *err);

/* Removes the one that has this name, root or seed, and leaves it first in the list. */
MUST_CHECK bool library_remove(const char *name, struct library_list *list, struct error *err);

/* {library, root, pages, complete, indexed_at} */
json_object *library_json(const struct library_entry *entry);
