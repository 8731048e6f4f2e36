/* A proxy as people write it, in config `proxy` or in a variable. */
#pragma once

#include "base/span.h"

#define PROXY_DIRECT "direct"

/* Rebuilds a proxy's URL from its parts, with its port. NULL if it is not one. Its password becomes
 * a secret. */
char *proxy_normalize(struct span given);
