/* Landlock can only allow. To hide a few paths, everything beside them is allowed one by one. */
#pragma once

#include "base/strlist.h"

/* Paths that together cover the file system but for the hidden ones, which need not exist. */
struct strlist paths_around(const struct strlist *hidden);
