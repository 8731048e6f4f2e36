/* The values that must never be printed, cached or shown to a parser, even if a server echoes them.
 */
#pragma once

#include "base/buf.h"

/* Shorter values are not looked for: a cookie whose value is "en" must not mangle a page. */
#define SECRET_MIN_BYTES 12
#define REDACTED "[redacted]"

void secrets_add(struct span secret);

/* The password of a URL's "user:password", which may be NULL, and the header that they make. */
void secrets_add_credentials(const char *credentials);

/* Replaces each secret with REDACTED. */
void secrets_redact(struct buf *text);

/* The same for an owned string, which may be NULL. */
void secrets_redact_string(char **text);

/* Replaces one secret, which may be short but not empty. */
void secrets_remove(struct buf *text, const char *secret);
