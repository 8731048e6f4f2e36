/* Tells when two URLs gave one page: they name the same canonical URL, and have the same text. */
#pragma once

#include "base/document.h"
#include "base/url.h"
#include "ketch/common/digest.h"

/* `canonical` is the page's own URL unless it names another. */
struct digest fingerprint_of(const struct url *canonical, const struct document *doc);
