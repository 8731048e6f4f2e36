/* The options of a crawl. */
#pragma once

#include "ketch/crawl/crawl.h"

extern const struct option crawl_option_table[], map_option_table[], index_option_table[];

/* The choices of the MCP argument `output`. */
enum { OUTPUT_PAGES = 1, OUTPUT_URLS, OUTPUT_INDEX };

/* Leaves the seed and the tagger to the caller, who releases the options even on failure. */
MUST_CHECK bool crawl_options_read(struct crawl_options *options, const struct given *given,
				   const struct config *config, struct error *err);
