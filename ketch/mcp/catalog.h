/* The tools that the config publishes, under the names and descriptions that it gives them. */
#pragma once

#include "ketch/mcp/tool.h"

extern const struct tool search_tool, code_tool, docs_tool, scrape_tool, crawl_tool, tag_tool,
	arxiv_tool, github_tool;

/* NULL unless one is published under that name. */
const struct tool *catalog_find(const struct config *config, const char *name);

json_object *catalog_list(const struct config *config);
char *catalog_instructions(const struct config *config);
