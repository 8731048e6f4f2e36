/* Exa's contents: from its REST API with a key, and else from its MCP server. */
#include "ketch/providers/search/exa.h"

#include "ketch/providers/endpoints.h"
#include "ketch/providers/extractors/extraction.h"

/* The tool's own default is 3,000. */
#define TOOL_MAX_CHARS 1000000

#define PAGE                                                                                       \
	"\\A(?:# (" EXA_LINES ")\\n)?URL: [^\\n]*\\n(?:(?:Published|Author): [^\\n]*\\n)*((?s).*)"

static const struct reply_shape tool = {
	.format = REPLY_RPC,
	.note = "/result/content/0/text",
	.tables = { { "/result/content/*/text", { "2", "1" }, PAGE }, EXA_MARKS_TABLE },
};

static const struct reply_shape rest = {
	.note = "/statuses/0/error/tag",
	.tables = { { "/results/*", { "/text", "/title" } } },
};

static void build(struct exchange *exchange)
{
	json_object *body = exchange->key
				    ? exchange_post(exchange, "/contents", &rest)
				    : exchange_call_tool(exchange, "/mcp", "web_fetch_exa", &tool);

	extraction_put_urls(exchange, body);
	if (!exchange->key) {
		json_put_int(body, "maxCharacters", TOOL_MAX_CHARS);
		return;
	}
	exchange->request.origin = "https://api.exa.ai";
	exchange_header(exchange, "x-api-key", exchange->key);
	json_put_bool(body, "text", true);
}

static int judge(struct exchange *exchange)
{
	return exa_judge(exchange) ?: extraction_judge(exchange);
}

const struct provider exa_extractor = {
	.id = "exa",
	.kind = PROVIDES_EXTRACTION,
	.endpoint = EXA_ENDPOINT,
	.key_need = KEY_OPTIONAL,
	.build = build,
	.judge = judge,
	.read = extraction_read,
};
