/* Cuts what a provider gave to what was asked for, and accounts for the difference. */
#pragma once

#include "ketch/ops/api/api.h"

/* Fills the answer's results and its shortfall. */
void api_sift(struct exchange *exchange, struct answer *answer);
