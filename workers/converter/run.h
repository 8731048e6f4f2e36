/* Runs the converter in its sandbox, and collects what it prints. */
#pragma once

#include "ipc/converter.h"

/* `scratch` holds the input file. Whatever the outcome, none of the converter's processes is left.
 */
MUST_CHECK bool converter_run(const struct converter_request *request, const char *scratch,
			      const char *input, struct buf *output, struct error *err);
