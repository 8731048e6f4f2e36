/* The countries and languages that Brave and You.com know. They refuse any other. */
#pragma once

#include "ketch/providers/filters.h"

/* Each gives empty text, and leaves the filter untaken, for a value that they do not know. */
const char *take_market_country(struct exchange *exchange);

/* In lower case, and in their spelling. `extra` is a further language, or NULL. */
const char *take_market_language(struct exchange *exchange, const char *extra);
