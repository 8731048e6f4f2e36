/* The folder of a site that a map or an index keeps to. Each is a path that ends with a slash. */
#pragma once

#include "base/span.h"
#include "base/url.h"

/* By the URL alone: that of /docs/a.html is /docs/, and that of /docs/a is taken to be /docs/a/. */
char *folder_guess(const struct url *seed);

/* Once the seed has been read, and its links show whether anything lies below it. */
char *folder_settle(const struct url *seed, const struct url *answered, struct span links);

bool folder_holds(const char *folder, const char *path);

/* Whether it is only the front page of the folder, or of one of its languages or versions. */
bool folder_starts_at(const char *folder, const char *path);

/* True for the sources and listings of code that generators put beside a manual's pages. */
bool path_names_source(const char *path);
