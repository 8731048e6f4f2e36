#include "ketch/mcp/listing.h"

#include <inttypes.h>

#include "base/alloc.h"

void tool_put_findings(struct tool_call *call, const struct findings *findings)
{
	int64_t most = config_number(call->config, "mcp_max_results");
	AUTO_FREE char *message =
		xasprintf("the limit was lowered to %" PRId64 " by config mcp_max_results", most);

	if (given_number(&call->given, "limit") > most &&
	    (int64_t)json_length(findings->results) >= most)
		tool_warn(call, ERROR_PRECONDITION, message);
	json_object_put(call->result);
	call->result = findings_json(findings, given_text(&call->given, "query"));
}
