#include "ketch/config/settings.h"

#include "base/document.h"
#include "base/limits.h"
#include "ipc/control.h"
#include "ketch/config/checks.h"

#define KEYS(id)                                                                                   \
	{ id "_api_key", SETTING_STRING, .help = "A key for " id, .secret = true },                \
	{                                                                                          \
		id "_api_keys", SETTING_STRINGS, .help = "More keys for " id, .secret = true,      \
						 .file_only = true                                 \
	}

static const char *const mcp_tool_names[] = { "search", "code", "docs", "scrape",
					      "crawl",	"tag",	NULL };
static const char *const private_hosts_names[] = { "named", "deny", "allow", NULL };

static const struct setting settings[] = {
	{ "backend", SETTING_STRING, "auto", "The provider for search", .in_template = true },
	{ "code_backend", SETTING_STRING, "grepapp", "The provider for code", .in_template = true },
	{ "docs_backend", SETTING_STRING, "context7", "The provider for docs",
	  .in_template = true },
	{ "limit", SETTING_INTEGER, "5", "How many results a search gives", .min = 1,
	  .in_template = true },

	{ "cache_ttl", SETTING_DURATION, "72h", "How long a cached page is fresh",
	  .in_template = true },
	{ "cache_max_size", SETTING_SIZE, "1GiB", "The most that the page cache may hold", .min = 1,
	  .max = 64 * KIB * GIB },

	{ "extract_mode", SETTING_CHOICE, "clean", "How much of a page to keep",
	  .choices = extract_mode_names },
	{ "external_pdf_to_md_converter_command", SETTING_STRING,
	  .help = "A program that converts PDFs in place of ketch",
	  .check = check_converter_command, .checked_at_use = true },
	{ "external_pdf_to_md_converter_timeout_sec", SETTING_INTEGER, "300",
	  "How long that program may take", .min = 1, .max = INT32_MAX, .in_template = true },
	{ "browser", SETTING_STRING, .help = "The browser that renders pages" },
	{ "spa_markers", SETTING_STRINGS, .help = "Text that marks a page as built by scripts",
	  .check = check_no_blanks, .checked_at_use = true, .file_only = true },

	{ "user_agent", SETTING_STRING, "ketch/" KETCH_VERSION, "The User-Agent header for pages",
	  .check = check_header_value, .checked_at_use = true },
	{ "cookie_file", SETTING_STRING, .help = "A Netscape cookies.txt to send cookies from",
	  .check = check_cookie_file, .checked_at_use = true },
	{ "url_rewrites", SETTING_ARRAY,
	  .help = "Rules of {match, replace} that change a URL first", .check = check_url_rewrites,
	  .checked_at_use = true, .file_only = true },
	{ "http_headers", SETTING_OBJECT, .help = "Headers for providers, by origin",
	  .check = check_http_headers, .secret = true },
	{ "request_timeout", SETTING_DURATION, "30s", "How long one request may take", .min = 1 },
	{ "max_bytes", SETTING_SIZE, "20971520", "The largest body, once decompressed", .min = 1,
	  .max = BODY_MAX_BYTES },
	{ "ca_bundle", SETTING_STRING,
	  .help = "A PEM file of the only certificate authorities to trust",
	  .check = check_readable_file, .checked_at_use = true },
	{ "allow_downgrade", SETTING_BOOLEAN, "false", "Follow redirects from https to http" },
	{ "private_hosts", SETTING_CHOICE, "named", "Which hosts may have private addresses",
	  .choices = private_hosts_names },
	{ "private_allow", SETTING_WORDS, .help = "Hosts and CIDR ranges that are always permitted",
	  .check = check_hosts_and_ranges },
	{ "sandbox", SETTING_CHOICE, "on", "The layers that workers need",
	  .choices = sandbox_mode_names },

	{ "json_style", SETTING_CHOICE, "object", "`bare` gives the Go ketch's JSON arrays",
	  .choices = (const char *const[]){ "object", "bare", NULL } },
	{ "mcp_tools", SETTING_WORDS, "search,code,docs,scrape,crawl,tag",
	  "The tools that the MCP server offers", .choices = mcp_tool_names },

	{ "searxng_url", SETTING_STRING, "http://localhost:8081", "The endpoint of searxng",
	  .in_template = true },
	{ "firecrawl_url", SETTING_STRING, "https://api.firecrawl.dev", "The endpoint of firecrawl",
	  .in_template = true },
	{ "sourcegraph_url", SETTING_STRING, "https://sourcegraph.com",
	  "The endpoint of sourcegraph", .in_template = true },
	{ "degoog_url", SETTING_STRING, .help = "The endpoint of degoog" },
	KEYS("brave"),
	KEYS("exa"),
	KEYS("firecrawl"),
	KEYS("keenable"),
	KEYS("tavily"),
	KEYS("tinyfish"),
	KEYS("parallel"),
	KEYS("serpbase"),
	KEYS("serply"),
	KEYS("youcom"),
	{ "context7_api_key", SETTING_STRING, .help = "A key for context7", .secret = true },
	{ "github_token", SETTING_STRING, .help = "A token for GitHub", .secret = true },
	{ 0 },
};

const struct setting *settings_all(void)
{
	return settings;
}

const struct setting *settings_find(const char *name)
{
	for (const struct setting *setting = settings_all(); setting->name; setting++)
		if (span_equals_nocase(span_trim(span_of(name)), setting->name))
			return setting;
	return NULL;
}
