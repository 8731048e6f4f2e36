/*
 * Restores a ledger from the lines of a journal of format 1, which release 1.0 wrote:
 *
 *   home ORIGIN
 *   seeded
 *   found URL LEAD DEPTH STREAK
 *   done URL OUTCOME [FINGERPRINT...]
 */
#pragma once
#include "ketch/crawl/ledger.h"

/* False for any other line. */
MUST_CHECK bool replay_line(struct ledger *ledger, struct span line);
