/* Puts the settings in force for a command line: the file, the variables, and its flags. */
#pragma once

#include "ketch/cli/command.h"

MUST_CHECK bool invocation_configure(struct invocation *invocation, struct error *err);
