/* The Set-Cookie header, by RFC 6265, section 5. */
#pragma once

#include "ketch/cookies/cookies.h"

/* False if a browser would ignore it. The caller releases the cookie either way. */
MUST_CHECK bool set_cookie_parse(struct cookie *cookie, struct span header, const struct url *from,
				 int64_t now_seconds);
