/* Exa's hosted MCP server, which needs no key. */
#include "ketch/providers/search/exa.h"

#include "ketch/providers/endpoints.h"
#include "ketch/providers/hits.h"

#include "base/utf8.h"
#include "ketch/providers/cells.h"

/*
 * Page text can hold "---" too, so a record ends only where the next one's labels follow. A title
 * of several lines needs one more label to prove it.
 */
#define TITLE EXA_LINES "(?=\\nURL: [^\\n]*+\\n(?:Published|Author))|[^\\n]*+"
#define RECORD_START "Title: ?(" TITLE ")\\nURL: ([^\\n]*)\\n?"
#define AUTHOR "Author: (?:" EXA_LINES "(?=\\n(?:Highlights:|Text:|Published))|[^\\n]*+)"
#define RECORD                                                                                     \
	"(?:\\A\\s*|\\n---\\n\\n)" RECORD_START "(?:(?:Published(?: [Dd]ate)?: ([^\\n]*)|" AUTHOR  \
	")\\n?)*"                                                                                  \
	"(?:Highlights:|Text:)?((?:(?!\\n---\\n\\n" RECORD_START ")\\n?[^\\n]*+)*+)"

enum { HITS, MARKS, NOTHING_FOUND };

static const struct reply_shape plain = {
	.format = REPLY_RPC,
	.tables = {
		[HITS] = { "/result/content/*/text", { "2", "1", "4", "4", "3" }, RECORD },
		[MARKS] = EXA_MARKS_TABLE,
		[NOTHING_FOUND] = { "/result/content/*/text", { "0" }, "\\ANo search results found" },
	},
	.empty_table = NOTHING_FOUND,
};

static const struct reply_shape advanced = {
	.format = REPLY_RPC,
	.tables = {
		[HITS] = { "/result/content/*/text/!/results/*",
			   { "/url", "/title", "/highlights/*|/text", "/highlights/*|/text",
			     "/publishedDate" } },
		[MARKS] = EXA_MARKS_TABLE,
	},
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

/* Its rate limit looks like any other answer, but for a mark beside the text. */
int exa_judge(struct exchange *exchange)
{
	FOR_EACH_ROW(mark, exchange, MARKS)
		if (strcmp(row_cell(mark, 0), "ai.exa/rateLimited") == 0 && *row_cell(mark, 1)) {
			if (!exchange->key)
				exchange->cause = "without a key it allows 50 calls a day";
			return 429;
		}
	return 0;
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	FOR_EACH_ROW(row, exchange, 0) {
		struct result hit = hit_of(row);
		AUTO_FREE char *first_line =
			span_dup(cell_first_line(span_of(hit.web.description)));

		hit.web.title = strcmp(hit.web.title, "N/A") == 0 ? "" : hit.web.title;
		hit.web.description = first_line;
		hits_add(exchange, hit);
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
	.judge = exa_judge,
	.read = read_reply,
	.probe = probe,
};
