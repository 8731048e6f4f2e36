/* --tag, for every command that yields URLs. */
#pragma once

#include "ketch/cli/command.h"
#include "ketch/ops/tags/tagger.h"

/* Its failures are warned about as they happen. A bad name is ERROR_VALIDATION. */
MUST_CHECK bool tagging_open(struct tagger *tagger, const struct invocation *invocation,
			     struct error *err);

/* Prints {"warning": {code, message, tag?, url?}} on stderr. */
void tagging_warn_in_json(const char *code, const char *message, const char *tag, const char *url);
