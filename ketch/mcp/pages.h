/* What the tools that return pages share. */
#pragma once

#include "ketch/mcp/tool.h"

#define MAX_CHARS_ARGUMENT                                                                         \
	{                                                                                          \
		"max_chars", ARGUMENT_INTEGER,                                                     \
			"For each page. Without it, the pages share a limit that the operator set" \
	}
#define TRIM_ARGUMENT                                                                              \
	{                                                                                          \
		"trim", ARGUMENT_BOOLEAN, "Drop link targets, images and emphasis"                 \
	}
#define EXCERPT_PROPERTIES                                                                         \
	TEXT("handle") "," TRUTH("truncated") "," COUNT("total_chars") "," TEXT("next_cursor")

/* From `trim` and `max_chars`. */
struct shaping pages_shaping(const struct tool_call *call);

/* Unless the call gave max_chars, cuts the pages so that together they fit config mcp_max_chars. */
void pages_share_limit(const struct tool_call *call, struct scrape_result *pages, size_t count);
