/* Which certificate authorities a fetcher trusts: config ca_bundle alone, or else those of curl. */
#pragma once

#include "ketch/config/config.h"

/* The owned argument of ketch-fetch, as ipc/fetch.h describes it. NULL for the system's. */
char *authorities_argument(const struct config *config);

/* Fails if a variable would change what a policy locks. */
MUST_CHECK bool authorities_check(const struct config *config, struct error *err);

/* The setting or variable that names the file of authorities, for a message. */
const char *authorities_file_source(const struct config *config);
