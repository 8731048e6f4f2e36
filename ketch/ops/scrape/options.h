/* The options of scrape, open and extract. */
#pragma once

#include "ketch/ops/output/options.h"
#include "ketch/ops/scrape/scrape.h"

extern const struct option scrape_option_table[], open_option_table[], extract_option_table[];

MUST_CHECK bool scrape_options_read(struct scrape_options *options, const struct given *given,
				    const struct config *config, struct error *err);
