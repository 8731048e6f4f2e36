/* Finds the URLs in a file that lists them: as lines, as a table or as JSON. */
#pragma once

#include "base/error.h"
#include "extract/lists/url_table.h"

/* A `path` of NULL is stdin. Both fail with ERROR_VALIDATION. */
MUST_CHECK bool url_list_parse(struct span bytes, const char *path, bool is_named_as_document,
			       struct listed *list, struct error *err);
MUST_CHECK bool url_list_parse_json(struct span text, struct strlist *urls, struct error *err);
