/* The indexes that the crawl tool builds. Each goes on after its call, for as long as the server.
 */
#pragma once

#include "ketch/mcp/tool.h"

/* Starts one unless it is known, waits for it a while, and reports. Its end is reported once. */
MUST_CHECK bool index_job_attend(struct tool_call *call, struct error *err);

/* Cancels them all, and waits for that. Their pages stay. */
void index_jobs_stop(void);
