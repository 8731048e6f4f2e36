/* Parallel's extractor: its REST API with a key, and else its MCP server. */
#include "ketch/providers/endpoints.h"
#include "ketch/providers/extractors/extraction.h"

#define TOOL_TEXT "/result/content/0/text/!"

static const struct reply_shape tool = {
	.format = REPLY_RPC,
	.note = TOOL_TEXT "/errors/0/error_type",
	.tables = { { TOOL_TEXT "/results/*", { "/full_content", "/title" } } },
};

static const struct reply_shape rest = {
	.note = "/errors/0/error_type",
	.tables = { { "/results/*", { "/full_content", "/title" } } },
};

static void build(struct exchange *exchange)
{
	json_object *body = exchange->key
				    ? exchange_post(exchange, "/v1/extract", &rest)
				    : exchange_call_tool(exchange, "/mcp", "web_fetch", &tool);

	extraction_put_urls(exchange, body);
	json_put_bool(exchange->key ? json_put_object(body, "advanced_settings") : body,
		      "full_content", true);
	exchange->request.origin = exchange->key ? "https://api.parallel.ai" : NULL;
	exchange_header(exchange, "x-api-key", exchange->key);
}

const struct provider parallel_extractor = {
	.id = "parallel",
	.kind = PROVIDES_EXTRACTION,
	.endpoint = PARALLEL_ENDPOINT,
	.key_need = KEY_OPTIONAL,
	.build = build,
	.judge = extraction_judge,
	.read = extraction_read,
};
