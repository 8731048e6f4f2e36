/* Cuts what a provider gave to what was asked for, and accounts for the difference. */
#pragma once

#include "ketch/ops/api/api.h"

/* Fills the answer's results and its count of hits from other sites, and may add warnings. */
void api_sift(const struct provider *provider, struct exchange *exchange, struct answer *answer);
