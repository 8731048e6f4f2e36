/* What Tavily's search shares with its extractor. */
#pragma once

#include "ketch/providers/provider.h"

void tavily_add_headers(struct exchange *exchange);
