/* What the outputs of the crawl tool share. */
#pragma once

#include "ketch/mcp/tool.h"

/* The call's max_pages, or else the usual, or if that is 0 the most. Warns if it had to be lowered.
 */
int64_t crawl_tool_limit(struct tool_call *call, int64_t usual, int64_t most);
