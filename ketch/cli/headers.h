/* --header and --header-file, for the commands that fetch pages. */
#pragma once

#include "ketch/cli/command.h"
#include "ketch/ops/net/client.h"

/* Gives the client those headers, for the one origin that the URLs must share. */
MUST_CHECK bool headers_apply(const struct invocation *invocation, const char *const *urls,
			      size_t count, struct client *client, struct error *err);
