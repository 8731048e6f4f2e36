/* What the tools that return pages share. */
#pragma once

#include "ketch/mcp/tool.h"

#define EXCERPT_MEMBERS                                                                            \
	{ "handle", "string" }, { "truncated", "boolean" }, { "total_chars", "integer" },          \
	{                                                                                          \
		"next_cursor", "string"                                                            \
	}

/*
 * Unless the call gave max_chars, cuts the pages so that together they fit config mcp_max_chars.
 * The result is to list them in this order, since they may be cut again to fit the reply.
 */
void pages_share_limit(struct tool_call *call, struct scrape_result *pages, size_t count);
