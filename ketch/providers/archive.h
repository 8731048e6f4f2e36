/* The Wayback Machine. Its last reply is the capture. */
#pragma once

#include "ketch/providers/provider.h"

extern const struct provider archive_provider;

/* The end of a capture's URL, which says what was captured. Empty if it is no such URL. */
const char *archive_original_url(const char *capture_url);
