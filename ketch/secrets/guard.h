/* The secret guard: a page can tell a model to put a key into a URL or a query, so none may hold
 * one. */
#pragma once

#include "base/url.h"

/* Notes a key of the operator's, which also becomes a secret. */
void guard_add_key(struct span key);

/* Notes a key that belongs to one site, and is redacted only from that site's pages. */
void guard_add_site_key(struct span key);

/* In any letter case, and percent-encoded or not. `except` may be NULL. */
bool guard_finds_key(struct span text, const char *except);

/* The URL with no secret left in it. `own_key` may be NULL. */
char *guard_show_url(const struct url *url, const char *own_key);
