/* Recognises links that would go on for ever: paths that repeat themselves, and calendars. */
#pragma once

#include "base/url.h"
#include "ketch/crawl/frontier.h"

/* Extends the trail of a page by one of its links. False if that leads into a trap. */
bool trail_extend(const struct place *page, const struct url *link, struct trail *trail);
