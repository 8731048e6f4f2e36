/* Has a parser cut a provider's reply into rows, and tells an answer from a failure. */
#pragma once

#include "ketch/providers/provider.h"

/* Fills the exchange's status, verdict and rows. Fails unless they are fit for the provider's
 * reader. */
MUST_CHECK bool api_reply_examine(const struct provider *provider, struct exchange *exchange,
				  struct error *err);
