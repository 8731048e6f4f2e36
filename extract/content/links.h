/* Where a link leads, judged at a glance: a page has thousands, and a wrong guess costs little. */
#pragma once

#include "base/span.h"

/* The host, less any "www.". Empty if the link is relative. */
struct span link_site(struct span target);

/* What follows the host. */
struct span link_path(struct span target);

/* Whether it leads to another site than this one, which may be unknown, or to a document. */
bool link_leaves_site(struct span target, struct span site);
