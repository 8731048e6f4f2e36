/* What GitHub's searches and its reader share. */
#pragma once

#include "ketch/providers/provider.h"

#define GITHUB_ENDPOINT "https://api.github.com"
#define GITHUB_TOKEN_SETTING "github_token"

/* Builds a search of "code" or "repositories". */
void github_search(struct exchange *exchange, const char *what, const char *accept,
		   const struct reply_shape *shape);
void github_add_headers(struct exchange *exchange, const char *accept);

/* For a shape whose note is "/incomplete_results". Fails if there is nothing to show for it. */
MUST_CHECK bool github_check_complete(struct exchange *exchange, struct error *err);

/* Whether an owner or a repository could have this name. */
bool github_is_name(struct span part);

int github_judge(struct exchange *exchange);
enum probe_plan github_probe(struct exchange *exchange);
