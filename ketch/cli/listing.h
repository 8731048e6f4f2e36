/* Prints the findings of any kind of search: as text, as lines of columns, or as JSON. */
#pragma once

#include "ketch/cli/command.h"
#include "ketch/ops/search/options.h"

MUST_CHECK bool listing_print(const struct invocation *invocation, struct lookup *lookup,
			      struct error *err);
