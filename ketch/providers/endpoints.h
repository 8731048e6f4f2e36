/* Vendors that both search and extract have one <id>_url for the two, and so one default. */
#pragma once

#define DEEPSEEK_ENDPOINT "https://api.deepseek.com"
#define EXA_ENDPOINT "https://mcp.exa.ai"
#define FIRECRAWL_ENDPOINT "https://api.firecrawl.dev"
#define KEENABLE_ENDPOINT "https://api.keenable.ai"
#define PARALLEL_ENDPOINT "https://search.parallel.ai"
#define TAVILY_ENDPOINT "https://api.tavily.com"
