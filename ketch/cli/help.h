/* Help, made from the command and flag tables. */
#pragma once

#include "ketch/cli/command.h"

MUST_CHECK bool help_print(struct invocation *invocation, struct error *err);

/* Adds one row of a two-column list. */
void help_add_row(struct buf *help, const char *term, const char *meaning);
