/* The code search operation. */
#pragma once

#include "ketch/ops/search/findings.h"

/* Reads owner/name, or a GitHub URL of it. NULL, with ERROR_VALIDATION, if it is neither. */
char *code_repo_parse(const char *text, struct error *err);

/* `backend` is NULL for config code_backend. */
MUST_CHECK bool code_run(struct client *client, const char *backend, const struct query *query,
			 struct findings *findings, struct error *err);
