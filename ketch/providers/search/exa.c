/* Exa's hosted MCP server, which needs no key. */
#include "ketch/providers/endpoints.h"
#include "ketch/providers/hits.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/providers/cells.h"

/* Page text can hold "---" too, so a record ends only where the next one's labels follow. */
#define RECORD_START "Title: ?([^\\n]*)\\nURL: ([^\\n]*)\\n?"
#define RECORD                                                                                     \
	"(?:\\A|\\n---\\n\\n)" RECORD_START                                                        \
	"(?:(?:Published(?: [Dd]ate)?: ([^\\n]*)|Author: [^\\n]*)\\n?)*"                           \
	"(?:Highlights:|Text:)?((?:(?!\\n---\\n\\n" RECORD_START ")\\n?[^\\n]*+)*+)"

static const struct reply_shape plain = {
	.format = REPLY_RPC,
	.tables = {
		{ "/result/content/*/text", { "2", "1", "4", "4", "3" }, RECORD },
		{ "/result/content/*/text", { "0" }, "\\ANo search results found" },
	},
	.empty_table = 1,
};

static const struct reply_shape advanced = {
	.format = REPLY_RPC,
	.tables = { { "/result/content/*/text/!/results/*",
		      { "/url", "/title", "/highlights/*|/text", "/highlights/*|/text",
			"/publishedDate" } } },
};

static void build_advanced(struct exchange *exchange)
{
	json_object *arguments = exchange_call_tool(exchange, "/mcp?tools=web_search_advanced_exa",
						    "web_search_advanced_exa", &advanced);

	json_put_string(arguments, "query", exchange->query->text);
	json_put_int(arguments, "numResults", take_count(exchange, 100));
	take_sites_as_array(exchange, FILTER_SITES, arguments, "includeDomains");
	take_sites_as_array(exchange, FILTER_EXCLUDED_SITES, arguments, "excludeDomains");
	json_put_optional(arguments, "startPublishedDate", take_earliest_date(exchange).text);
	json_put_optional(arguments, "userLocation", take_country(exchange));
	take_safesearch_as_switch(exchange, arguments, "moderation");
	json_put_bool(arguments, "enableHighlights", true);
	json_put_int(arguments, "textMaxCharacters", 3000);
}

static void build_plain(struct exchange *exchange)
{
	json_object *arguments = exchange_call_tool(exchange, "/mcp", "web_search_exa", &plain);

	json_put_string(arguments, "query", exchange->query->text);
	json_put(arguments, "objective",
		 json_new_text(utf8_first(span_of(exchange->query->text), 4096)));
	json_put_int(arguments, "numResults", take_count(exchange, 100));
}

static void build(struct exchange *exchange)
{
	if (filters_in(&exchange->query->filters) & ~(unsigned)(FILTER_LANGUAGE | FILTER_OFFSET))
		build_advanced(exchange);
	else
		build_plain(exchange);
	exchange_header(exchange, "x-api-key", exchange->key);
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	FOR_EACH_ROW(row, exchange, 0) {
		struct hit hit = hit_of(row);
		AUTO_FREE char *first_line = span_dup(cell_first_line(span_of(hit.description)));

		hit.title = strcmp(hit.title, "N/A") == 0 ? "" : hit.title;
		hit.description = first_line;
		hits_add(exchange, &hit, DESCRIPTION_MAX_CHARS);
	}
	return true;
}

static enum probe_plan probe(struct exchange *exchange)
{
	exchange_list_tools(exchange, "/mcp");
	exchange_header(exchange, "x-api-key", exchange->key);
	return PROBE_WITHOUT_KEY_CHECK;
}

const struct provider exa_provider = {
	.id = "exa",
	.endpoint = EXA_ENDPOINT,
	.rank = 110,
	.key_need = KEY_OPTIONAL,
	.build = build,
	.read = read_reply,
	.probe = probe,
};
