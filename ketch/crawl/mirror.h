/* A folder of Markdown files whose tree follows the URLs. No two URLs share a file, and none can
 * leave it. */
#pragma once

#include "base/url.h"

/* Makes the folder if need be, and returns a descriptor for it, or -1. */
int mirror_open(const char *folder, struct error *err);

/* The file for a URL, relative to the folder. NULL if it is no URL. */
char *mirror_path(const char *url, struct error *err);

/* Replaces the file at once or not at all, and follows no link on the way to it. */
MUST_CHECK bool mirror_write(int mirror, const char *path, struct span text, struct error *err);
