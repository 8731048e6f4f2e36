#include "ketch/ops/output/options.h"
#include "ketch/common/shard.h"

const struct option length_options[] = {
	{ "trim", .help = "Drop emphasis, images, link targets and heading marks",
	  MCP("Drop link targets, images and emphasis") },
	{ "max-chars", OPTION_INTEGER, "N", "Keep the first N characters of each page",
	  .min = INT64_MIN,
	  MCP("For each page. Without it, the pages share a limit that the operator set",
	      .locked_by = "mcp_max_chars") },
	{ 0 },
};

const struct option part_options[] = {
	{ "focus", OPTION_STRING, "PHRASE", "Show only the sections that best match",
	  MCP("Only the sections that best match this phrase") },
	{ "section", OPTION_STRING, "HEADING", "Show only this section, by its text or any id",
	  MCP("Only the section with this heading, id or API name") },
	{ "fragment", .help = "Show only the part that the URL's #fragment names",
	  MCP("Only the part that the URL's #fragment names") },
	{ "outline", OPTION_OPTIONAL, "DEPTH", "Show only the headings, with their sizes" },
	{ "outline", MCP("Only the headings, with their sizes") },
	{ "outline-depth", OPTION_INTEGER, .min = 1, MCP(.max = INT32_MAX) },
	{ "pattern", OPTION_STRING, "REGEX", "Show only the matches, with their places",
	  MCP("Only the matches of this regular expression") },
	{ "context-chars", OPTION_INTEGER, "N", "Characters on each side of a match",
	  .fallback = CONTEXT_DEFAULT_CHARS, .max = INT32_MAX,
	  MCP("Around each match (200)", .max = PART_CONTEXT_MAX_CHARS) },
	{ "page", OPTION_INTEGER, "N", "Show only the Nth page of the text", .min = 1,
	  MCP("Only this page of the text, from 1", .max = INT32_MAX) },
	{ "page-tokens", OPTION_INTEGER, "N",
	  "How many tokens each page of the text has (default 4000)", .min = 1,
	  MCP("The size of such a page (4000)", .max = INT32_MAX) },
	{ "links", .help = "Show only the links", MCP("Only the links") },
	{ .rows = length_options },
	{ "cursor", OPTION_STRING, "CURSOR", "Go on from the next_cursor of a text that was cut",
	  MCP("The next_cursor of a result that was cut, to go on from there") },
	{ "spill", .help = "Also write the uncut text to a private file",
	  MCP("Also write the uncut text to a file, and give its path") },
	{ 0 },
};

const struct option fence_options[] = {
	{ "fence", .help = "Put outside text between markers that tell a model that it is data",
	  .setting = "fence" },
	{ "datamark", .help = "Fence outside text, and also put a mark between its words",
	  .setting = "datamark" },
	{ 0 },
};

const struct option mode_options[] = {
	{ "extract-mode", OPTION_STRING, "MODE", "How much to keep: clean, complete or full",
	  .setting = "extract_mode", MCP("clean|complete|full; try the next if text is missing") },
	{ "ocr", .help = "Read scanned pages and images with tesseract", .setting = "ocr",
	  .sets_to = "auto" },
	{ 0 },
};

const struct option chunk_options[] = {
	{ "chunks", OPTION_INTEGER, "TOKENS",
	  "Print the text as chunks of at most this size, a line of JSON for each", .min = 1 },
	{ 0 },
};

const struct option drop_options[] = {
	{ "drop", OPTION_LIST, "SELECTOR", "Leave out the elements that match" },
	{ 0 },
};

const struct option no_cache_options[] = {
	{ "no-cache", .help = "Neither read nor write the cache", MCP() },
	{ 0 },
};

const struct option offline_options[] = {
	{ .rows = no_cache_options },
	{ "offline", .help = "Answer only from the cache; a miss exits 3" },
	{ 0 },
};

const struct option tag_options[] = {
	{ "tag", OPTION_STRING, "NAME", "Bookmark each URL under this tag",
	  MCP("Bookmark the URLs under this name") },
	{ 0 },
};

const struct option fail_options[] = {
	{ "fail", .help = "If any page fails, exit with the first failure's code" },
	{ 0 },
};

const struct option shard_options[] = {
	{ "shard", OPTION_STRING, "K/N",
	  "Split the URLs into N shares, the same on every run, and take the Kth" },
	{ "shard-by", OPTION_CHOICE, "UNIT", "What decides the share of a URL (default url)",
	  .choices = shard_units },
	{ 0 },
};

const struct option private_host_options[] = {
	{ "allow-private-hosts",
	  .help = "Also reach hosts at private addresses, whoever links to them",
	  .setting = "private_hosts", .sets_to = "allow" },
	{ 0 },
};

const struct option request_options[] = {
	{ "cookie-file", OPTION_STRING, "FILE",
	  "Send cookies from a Netscape cookies.txt; \"\" for none", .setting = "cookie_file",
	  .is_path = true },
	{ "user-agent", OPTION_STRING, "TEXT", "The User-Agent header; \"\" for the default",
	  .setting = "user_agent" },
	{ "locale", OPTION_STRING, "TAG",
	  "Ask for this language and region, such as de-DE, or system", .setting = "locale" },
	{ .rows = private_host_options },
	{ 0 },
};

/* No model is offered these. */
const struct option person_options[] = {
	{ "visible-browser", OPTION_CHOICE, "KIND",
	  "The browser in which a person may be shown a page",
	  .choices = CHOICES("off", "window", "extension", "auto"), .setting = "visible_browser" },
	{ "incognito", .help = "Show the person pages in an incognito window, which keeps nothing",
	  .setting = "incognito", .sets_to = "true" },
	{ "no-handoff", .help = "Do not ask the person to pass a bot check", .setting = "handoff",
	  .sets_to = "false" },
	{ 0 },
};

const struct option header_options[] = {
	{ "header", OPTION_LIST, "'NAME: VALUE'",
	  "Send this header to the URL's origin, and to no other" },
	{ "header-file", OPTION_LIST, "FILE",
	  "Send each line of a file as such a header, out of sight of ps", .is_path = true },
	{ 0 },
};

char *options_drop(const struct given *given)
{
	AUTO(strlist) struct strlist selectors = given_list(given, "drop");
	AUTO_FREE char *all = strlist_join(&selectors, ", ");

	return *all ? TAKE(all) : NULL;
}

enum fence options_fence(const struct given *given, const struct config *config)
{
	return fence_of_config(config, given->adapter == ADAPTER_MCP);
}

/* The flag takes true and false as well as a depth. */
static int64_t outline_depth(const struct given *given)
{
	const char *text = given_text(given, "outline-depth") ?: given_text(given, "outline");
	int64_t depth;
	bool is_on = text != NULL;

	if (span_to_int(span_of(text), &depth))
		return depth;
	if (text && *text && !span_to_bool(span_of(text), &is_on))
		return -1;
	return is_on ? INT32_MAX : 0;
}

struct shaping options_shaping(const struct given *given, const struct config *config)
{
	struct shaping shaping = {
		.trim = given_is_on(given, "trim"),
		.max_chars = given_number(given, "max-chars"),
		.cursor = given_value(given, "cursor"),
		.spill = given_is_on(given, "spill") ||
			 (given->adapter == ADAPTER_MCP && config_bool(config, "mcp_spill")),
		.fence = options_fence(given, config),
		.focus = given_text(given, "focus"),
		.section = given_text(given, "section"),
		.pattern = given_text(given, "pattern"),
		.fragment = given_is_on(given, "fragment"),
		.outline_depth = outline_depth(given),
		.links = given_is_on(given, "links"),
		.page = given_number(given, "page"),
		.chunk_tokens = given_number(given, "chunks"),
		.context_chars = given_number(given, "context-chars"),
		.page_tokens = given_number(given, "page-tokens"),
	};

	if (given->adapter == ADAPTER_MCP && !shaping.max_chars)
		shaping.max_chars = MIN(config_number(config, "mcp_max_chars"),
					shaping.focus ? FOCUS_DEFAULT_CHARS : INT64_MAX);
	return shaping;
}

bool options_cache_use(const struct given *given, enum cache_use *use, struct error *err)
{
	bool is_offline = given_is_on(given, "offline");
	bool revalidates = given_is_on(given, "refresh") || given_is_on(given, "sync");

	*use = is_offline ? CACHE_ONLY : revalidates ? CACHE_REFRESH : CACHE_USE;
	if (!given_is_on(given, "no-cache"))
		return true;
	*use = CACHE_BYPASS;
	return !is_offline || fail(err, ERROR_VALIDATION,
				   "%s reads only the cache, and %s never does; use one of them",
				   option_name("offline"), option_name("no-cache"));
}
