/* Puts the settings in force for a command line: the file, the variables, and its flags. */
#pragma once

#include "ketch/cli/command.h"

MUST_CHECK bool invocation_configure(struct invocation *invocation, struct error *err);

/* Its first half, for a server that loads them again. The caller releases the config. */
MUST_CHECK bool invocation_load_config(const struct invocation *invocation, struct config *config,
				       struct error *err);
