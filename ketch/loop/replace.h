/*
 * Replaces a file so that readers see the old one or the new. The new one has no name until it is
 * whole, so a process that is killed meanwhile leaves nothing, unless the file system lacks
 * O_TMPFILE.
 */
#pragma once

#include "base/error.h"
#include "base/span.h"

/* A failure is ERROR_INTERNAL with errno set. A power cut may cost the new file. */
MUST_CHECK bool file_replace(int folder, const char *path, mode_t mode, struct span bytes,
			     struct error *err);

/* The same, but the bytes reach the disk before they take the old ones' place. */
MUST_CHECK bool file_replace_durably(int folder, const char *path, mode_t mode, struct span bytes,
				     struct error *err);

/* Whether this follows a file's name in the name that its successor bears just before the rename.
 */
bool is_replacement_suffix(const char *suffix);
