/* The tag index's file: its schema, and opening it. What is not ours is never written to. */
#pragma once

#include "workers/store/database.h"

void tag_file_locate(const char *file);

/* Opens the file on first use, and each time checks its format, or brings it up to date. */
MUST_CHECK bool tag_file_open(struct error *err);
