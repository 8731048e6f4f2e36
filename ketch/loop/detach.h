/* Goes on in the background. */
#pragma once

#include "base/error.h"

/* Forks. The child has a session of its own, and none of the descriptors that ketch was started
 * with. */
MUST_CHECK bool detach(bool *is_child, struct error *err);
