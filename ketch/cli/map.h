/* What `map` shares with `docs index`, whose dry run is a map. */
#pragma once

#include "ketch/cli/command.h"
#include "ketch/crawl/map.h"

/* Opens a client that may reach the URL, and reads the options. The caller releases both. */
MUST_CHECK bool map_prepare(const struct invocation *invocation, struct client *client,
			    struct crawl_options *options, struct error *err);

/* Then fails if an error cut the map short. `library` may be NULL. */
MUST_CHECK bool map_print(struct invocation *invocation, const struct map *map, const char *library,
			  struct error *err);
