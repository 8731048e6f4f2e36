/* The MCP server: JSON-RPC on stdin and stdout, with a task for each call of a tool. */
#pragma once

#include "ketch/mcp/reload.h"

/* Runs until stdin closes. */
MUST_CHECK bool mcp_serve(const struct config_source *source, struct error *err);
