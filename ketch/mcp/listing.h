/* Gives the findings of any kind of search as a tool's result. */
#pragma once

#include "ketch/mcp/tool.h"

/* Also warns if config mcp_max_results is what ended the list. */
void tool_put_findings(struct tool_call *call, const struct findings *findings);
