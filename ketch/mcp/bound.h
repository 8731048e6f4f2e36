/* Keeps a whole reply within mcp_max_bytes and mcp_max_lines, since hosts cut out its middle. */
#pragma once

#include "ketch/mcp/tool.h"

/* SIZE_MAX for no limit. */
size_t bound_max_bytes(const struct config *config);

/* The reply for call->result, or NULL if not even a part of it fits. */
json_object *bound_reply(const struct tool_call *call, struct error *err);
