/* The page cache's file: its schema, and opening and emptying it. */
#pragma once

#include "workers/store/database.h"

void page_file_locate(const char *folder);

/* Opens the file on first use, and creates or checks its schema. */
MUST_CHECK bool page_file_open(struct error *err);

/* Empties the file, whatever state it is in, and gives its space back. */
MUST_CHECK bool page_file_reset(struct error *err);
