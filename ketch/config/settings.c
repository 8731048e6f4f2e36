#include "ketch/config/settings.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/document.h"
#include "base/limits.h"
#include "ipc/control.h"
#include "ketch/config/checks.h"
#include "ketch/config/exits.h"
#include "ketch/config/locale.h"
#include "ketch/options/option.h"
#include "ketch/providers/provider.h"
#include "ketch/providers/search_order.h"

const char *const mcp_tool_ids[] = { "search", "code",	"docs",	  "scrape", "crawl",
				     "tag",    "arxiv", "github", NULL };
static const char *const private_hosts_names[] = { "named", "deny", "allow", NULL };

/* The last topic goes on with the row of add_readers(). */
static const struct setting settings[] = {
	{ "backend", SETTING_STRING, "auto", "The provider that `search` asks",
	  .check = check_backend, .checked_at_use = true, .in_template = true,
	  .details = "`auto` tries one after another.", .starts_topic = "Searching" },
	{ "search_order", SETTING_WORDS, .help = "The only providers that `auto` tries, in order",
	  .check = search_order_check },
	{ "code_backend", SETTING_STRING, "grepapp", "The provider that `code` asks",
	  .check = check_code_backend, .checked_at_use = true, .in_template = true },
	{ "docs_backend", SETTING_STRING, "context7", "The provider that `docs` asks",
	  .check = check_docs_backend, .checked_at_use = true, .in_template = true,
	  .details = "`local` searches the cache, and `search` reads the pages that a web search "
		     "finds." },
	{ "limit", SETTING_INTEGER, "5", "How many results a search gives", .min = 1,
	  .in_template = true, .stricter = STRICTER_LOWER },
	{ "http_headers", SETTING_OBJECT, .help = "Extra headers for providers",
	  .check = check_http_headers, .secret = true, .is_frozen = true,
	  .details = "It holds an object of headers for each origin." },

	{ "cache_ttl", SETTING_DURATION, "72h",
	  "How long a cached page is used without asking its site again", .in_template = true,
	  .starts_topic = "The cache" },
	{ "search_cache_ttl", SETTING_DURATION, "15m",
	  "How long a cached search is used without asking again" },
	{ "cache_max_size", SETTING_SIZE, "1GiB", "The most that the page cache may hold", .min = 1,
	  .max = 64 * KIB * GIB, .stricter = STRICTER_LOWER,
	  .details = "Beyond that, the pages that were used longest ago are deleted." },
	{ "crawl_memory", SETTING_SIZE, "32MiB",
	  "How much memory a crawl's URLs may take before they go to disk", .min = 1,
	  .max = 64 * GIB, .stricter = STRICTER_LOWER },

	{ "extract_mode", SETTING_CHOICE, "clean", "How much of a page to keep",
	  .choices = extract_mode_names,
	  .details = "`clean` keeps its main text, `complete` drops only what is plainly "
		     "navigation or clutter, and `full` keeps all that is visible.",
	  .starts_topic = "Output" },
	{ "fence", SETTING_BOOLEAN,
	  .help = "Put outside text between markers that tell a model that it is data",
	  .stricter = STRICTER_HIGHER,
	  .details = "If this is not set, only the MCP server does so." },
	{ "datamark", SETTING_BOOLEAN, "false",
	  "Fence outside text, and also put a mark between its words",
	  .stricter = STRICTER_HIGHER },
	{ "json_style", SETTING_CHOICE, "object", "How lists are printed as JSON",
	  .choices = CHOICES("object", "bare"),
	  .details = "`bare` gives plain arrays, as the Go ketch does." },

	{ "ocr", SETTING_CHOICE, "off",
	  "Whether tesseract reads images, and the pages of a PDF that have no text",
	  .choices = CHOICES("off", "auto"), .stricter = STRICTER_LOWER,
	  .starts_topic = "PDFs and scans" },
	{ "ocr_languages", SETTING_STRING, "eng",
	  "The languages that OCR expects, such as `deu+eng`", .check = check_ocr_languages },
	{ "external_pdf_to_md_converter_command", SETTING_STRING,
	  .help = "A command that converts PDFs in place of ketch",
	  .check = check_converter_command, .checked_at_use = true, .is_frozen = true,
	  .details = "It must print Markdown. `{input}` becomes the path of the file, and no "
		     "shell runs." },
	{ "external_pdf_to_md_converter_timeout_sec", SETTING_INTEGER, "300",
	  "How many seconds your PDF converter, or tesseract, may take", .min = 1, .max = INT32_MAX,
	  .in_template = true, .stricter = STRICTER_LOWER },
	{ "external_pdf_to_md_converter_max_memory", SETTING_SIZE, "1GiB",
	  "How much memory your PDF converter, or tesseract, may hold", .min = 1,
	  .max = 64 * KIB * GIB, .stricter = STRICTER_LOWER },

	{ "user_agent", SETTING_STRING, "ketch/" KETCH_VERSION, "The User-Agent header for pages",
	  .check = check_header_value, .checked_at_use = true, .starts_topic = "Requests" },
	{ "locale", SETTING_STRING, .help = "The language and region to ask for, such as `de-DE`",
	  .check = check_locale, .details = "`system` takes them from the environment." },
	{ "cookie_file", SETTING_STRING, .help = "A Netscape cookies.txt to send cookies from",
	  .check = check_cookie_file, .is_path = true, .checked_at_use = true },
	{ "page_headers", SETTING_OBJECT, .help = "Extra headers for pages",
	  .check = check_page_headers, .secret = true, .is_per_site = true,
	  .details = "It holds an object of headers for each origin." },
	{ "url_rewrites", SETTING_ARRAY, .help = "Rules that change a URL before it is fetched",
	  .check = check_url_rewrites, .checked_at_use = true, .file_only = true, .is_frozen = true,
	  .details = "Each is an object with a PCRE2 pattern `match` and a text `replace`. The "
		     "first that matches is used." },
	{ "request_timeout", SETTING_DURATION, "30s",
	  "How long one request may take, with its redirects", .min = 1,
	  .stricter = STRICTER_LOWER },
	{ "retries", SETTING_INTEGER, "4",
	  "How often a page is tried again after a temporary failure", .max = 100,
	  .stricter = STRICTER_LOWER, .zero_is_least = true },
	{ "outage_timeout", SETTING_DURATION, "1m",
	  "How long a crawl or a batch waits for a host that keeps failing", .max = DAY_MS,
	  .stricter = STRICTER_LOWER },
	{ "max_bytes", SETTING_SIZE, "20971520", "The largest body, once decompressed", .min = 1,
	  .max = BODY_MAX_BYTES, .stricter = STRICTER_LOWER },
	{ "ca_bundle", SETTING_STRING,
	  .help = "A PEM file of the only certificate authorities to trust",
	  .check = check_readable_file, .is_path = true, .checked_at_use = true,
	  .is_frozen = true },
	{ "allow_downgrade", SETTING_BOOLEAN, "false", "Follow redirects from https to http",
	  .stricter = STRICTER_LOWER },

	{ "private_hosts", SETTING_CHOICE, "named",
	  "Which hosts may have a loopback, private or other special address",
	  .choices = private_hosts_names, .stricter = STRICTER_HIGHER,
	  .ranking = CHOICES("allow", "named", "deny"),
	  .details = "`named` allows only those whose URLs you gave, `deny` none, and `allow` "
		     "any. Use `deny` wherever an agent types the commands.",
	  .starts_topic = "Where requests may go" },
	{ "private_allow", SETTING_WORDS,
	  .help = "Private hosts and CIDR ranges that may always be reached",
	  .check = check_hosts_and_ranges, .stricter = STRICTER_SHORTER, .is_frozen = true,
	  .details = "Link-local and cloud metadata addresses are reached only if they are "
		     "listed here." },
	{ "allow_domains", SETTING_WORDS,
	  .help = "The only domains, with their subdomains, that pages may come from",
	  .check = check_domains, .stricter = STRICTER_SHORTER, .lists_domains = true,
	  .empty_is_all = true },
	{ "deny_domains", SETTING_WORDS,
	  .help = "Domains, with their subdomains, that no request may go to",
	  .check = check_domains, .stricter = STRICTER_LONGER, .lists_domains = true },
	{ "allow_backends", SETTING_WORDS, .help = "The only providers that may be asked",
	  .check = check_backends, .stricter = STRICTER_SHORTER, .empty_is_all = true },
	{ "audit_log", SETTING_STRING,
	  .help = "A file, or `stderr`, that gets lines of JSON about each request",
	  .is_path = true, .details = "A request that cannot be logged is not made." },
	{ "audit_cache", SETTING_BOOLEAN, "false", "Also log each read from the cache",
	  .stricter = STRICTER_HIGHER },

	{ "robots", SETTING_CHOICE, "crawl", "Which requests obey robots.txt",
	  .choices = CHOICES("off", "crawl", "always", "strict"), .stricter = STRICTER_HIGHER,
	  .details = "`crawl` binds only crawls, and `always` every page. `strict` also obeys "
		     "the rules that are meant for AI training crawlers.",
	  .starts_topic = "Being polite to sites" },
	{ "host_delay", SETTING_DURATION, "0", "The shortest time between two requests to one host",
	  .stricter = STRICTER_HIGHER },
	{ "host_connections", SETTING_INTEGER, "0",
	  "The most requests to one host at once, or 0 for no limit", .stricter = STRICTER_LOWER },
	{ "request_budget", SETTING_INTEGER, "0",
	  "The most requests that one command or MCP server makes, or 0 for no limit",
	  .stricter = STRICTER_LOWER },
	{ "request_budget_window", SETTING_DURATION, "0",
	  "How long a request counts against `request_budget`, or 0 for ever", .is_frozen = true },
	{ "polite", SETTING_BOOLEAN, "false",
	  "Always obey robots.txt, and give a host one connection and one request a second",
	  .stricter = STRICTER_HIGHER },
	{ "ua_contact", SETTING_STRING,
	  .help = "Your e-mail address, which is added to User-Agent and sent as From",
	  .check = check_header_value },
	{ "ua_info_url", SETTING_STRING,
	  .help = "A page about your bot, which is added to User-Agent",
	  .check = check_header_value },

	{ "proxy", SETTING_STRING, .help = "The proxy that all outside requests must take",
	  .check = check_proxy, .is_frozen = true,
	  .details = "Give an http, https, socks5 or socks5h URL, the name of an exit, or "
		     "`direct` to ignore variables such as `HTTPS_PROXY`.",
	  .starts_topic = "Proxies, Tor and SearXNG" },
	{ "egress_lock", SETTING_CHOICE, "off",
	  "Refuse outside requests while `proxy` is not set and Tor is off",
	  .choices = CHOICES("off", "on"), .stricter = STRICTER_HIGHER, .is_frozen = true },
	{ "proxy_exits", SETTING_OBJECT, .help = "Your exits: names for the URLs of proxies",
	  .check = check_proxy_exits, .secret = true, .is_frozen = true,
	  .details = "A name has lower-case letters, digits and hyphens." },
	{ "exit_check_url", SETTING_STRING,
	  .help = "A URL that answers with the caller's IP address", .check = check_url,
	  .is_endpoint = true, .is_frozen = true,
	  .details = "It is used to check a proxy that is neither NordVPN's nor Tor." },
	{ "nordvpn_user", SETTING_STRING,
	  .help = "NordVPN's service user name, which is not that of your account", .secret = true,
	  .is_frozen = true,
	  .details = "With this and the password set, `proxy` defaults to `nordvpn`." },
	{ "nordvpn_password", SETTING_STRING, .help = "NordVPN's service password", .secret = true,
	  .is_frozen = true },
	{ "nordvpn_host", SETTING_STRING,
	  .help = "A HOST or HOST:PORT to use for every built-in exit", .check = check_nordvpn_host,
	  .is_frozen = true },
	{ "nordvpn_url", SETTING_STRING, "https://api.nordvpn.com",
	  "Where NordVPN's exits are checked", .check = check_endpoint, .is_endpoint = true,
	  .is_frozen = true },
	{ "tor", SETTING_CHOICE, "off", "Send every outside request through Tor",
	  .choices = CHOICES("off", "on"), .is_frozen = true },
	{ "tor_socks", SETTING_STRING, .help = "The socks5h URL of a Tor that you run yourself",
	  .check = check_tor_socks, .is_frozen = true },
	{ "tor_port", SETTING_INTEGER, "9250", "The SOCKS port of ketch's own Tor", .min = 1,
	  .max = UINT16_MAX, .is_frozen = true },
	{ "tor_program", SETTING_STRING, "tor",
	  "The name or path of the Tor program that ketch runs", .check = check_header_value,
	  .is_frozen = true },
	{ "tor_check_url", SETTING_STRING, "https://check.torproject.org",
	  "Where Tor's exit is checked", .check = check_endpoint, .is_endpoint = true,
	  .is_frozen = true },
	{ "searxng_local", SETTING_CHOICE, "off",
	  "Use the SearXNG that ketch runs as the provider `searxng`",
	  .choices = CHOICES("off", "on"), .is_frozen = true },
	{ "searxng_port", SETTING_INTEGER, "8888", "The port of ketch's own SearXNG, on 127.0.0.1",
	  .min = 1, .max = UINT16_MAX, .is_frozen = true },
	{ "searxng_program", SETTING_STRING,
	  .help = "A command that runs an installed SearXNG or searx, so that ketch installs none",
	  .check = check_command, .is_frozen = true },
	{ "searxng_source", SETTING_STRING, "https://github.com/searxng/searxng",
	  "The git repository to install SearXNG from", .check = check_header_value,
	  .is_frozen = true },

	{ "browser", SETTING_STRING,
	  .help = "The Chromium, Chrome or headless shell that renders pages", .is_frozen = true,
	  .details = "Without one, no page's scripts run.", .starts_topic = "The browser" },
	{ "browser_timeout", SETTING_DURATION, "30s", "How long rendering one page may take",
	  .min = 1, .max = DAY_MS, .stricter = STRICTER_LOWER },
	{ "browser_idle", SETTING_DURATION, "30s", "How long an unused browser stays open",
	  .min = 1, .max = DAY_MS, .stricter = STRICTER_LOWER },
	{ "spa_markers", SETTING_STRINGS,
	  .help = "Text whose presence in a page's HTML means that it needs the browser",
	  .check = check_no_blanks, .checked_at_use = true, .file_only = true },
	{ "chrome_for_testing_url", SETTING_STRING, "https://googlechromelabs.github.io",
	  "Where `browser install` finds the list of downloads", .check = check_endpoint,
	  .is_endpoint = true, .is_frozen = true, .checked_at_use = true },

	{ "visible_browser", SETTING_CHOICE, "off",
	  "The browser in which a person is shown a bot check or a search",
	  .choices = CHOICES("off", "window", "extension", "auto"), .is_frozen = true,
	  .details = "`auto` is the extension while it is connected, and otherwise ketch's own "
		     "window.",
	  .starts_topic = "With a person present" },
	{ "window_browser", SETTING_STRING,
	  .help = "The Chromium for ketch's own window, if not the first on `PATH`",
	  .is_frozen = true },
	{ "handoff", SETTING_BOOLEAN, "true", "Ask the person to pass a bot check that ketch meets",
	  .stricter = STRICTER_LOWER },
	{ "handoff_timeout", SETTING_DURATION, "3m",
	  "How long the person has to pass a check, or to press Enter", .min = 1, .max = DAY_MS,
	  .stricter = STRICTER_LOWER },
	{ "ask_timeout", SETTING_DURATION, "2m",
	  "How long a question to the person waits for its answer", .min = 1, .max = DAY_MS,
	  .stricter = STRICTER_LOWER },
	{ "approve_queries", SETTING_CHOICE, "needed",
	  "Which web searches the person must approve first", .choices = CHOICES("needed", "all"),
	  .stricter = STRICTER_HIGHER, .details = "`needed` means only those that go to Google." },
	{ "incognito", SETTING_BOOLEAN, "false",
	  "Show pages incognito, unless the person chooses otherwise",
	  .stricter = STRICTER_HIGHER },

	{ "sandbox", SETTING_CHOICE, "on",
	  "Which of the kernel's protections the workers must have", .choices = sandbox_mode_names,
	  .stricter = STRICTER_HIGHER, .ranking = CHOICES("off", "on", "strict"), .is_frozen = true,
	  .details = "`on` requires seccomp, and warns if there is no Landlock. `strict` "
		     "requires both. `off` is for debugging.",
	  .starts_topic = "Sandboxes" },
	{ "browser_sandbox", SETTING_CHOICE, "namespaces", "How the browser is confined",
	  .choices = CHOICES("namespaces", "filter"), .is_frozen = true,
	  .details = "`filter` is for containers that forbid user namespaces. It turns off "
		     "Chromium's own sandbox, so a page that breaks out could reach the other "
		     "open pages." },

	{ "mcp_tools", SETTING_WORDS, "search,code,docs,scrape,crawl,tag",
	  "The tools that the MCP server offers", .choices = mcp_tool_ids,
	  .stricter = STRICTER_SHORTER, .starts_topic = "The MCP server" },
	{ "mcp_tool_names", SETTING_OBJECT,
	  .help = "New names for the tools, each under its usual name", .check = check_tool_names },
	{ "mcp_tool_descriptions", SETTING_OBJECT,
	  .help = "New descriptions for the tools, each under its usual name",
	  .check = check_tool_descriptions },
	{ "mcp_style", SETTING_CHOICE, "json", "Whether a reply is JSON, or brief Markdown",
	  .choices = CHOICES("json", "text"),
	  .details = "`json` gives `structuredContent`, and the same JSON as text. `text` gives "
		     "Markdown, without hashes, handles, cache facts or output schemas." },
	{ "mcp_max_chars", SETTING_INTEGER, "40000",
	  "How many characters of page text a reply holds, if the call gives no `max_chars`",
	  .min = 1, .max = INT32_MAX, .stricter = STRICTER_LOWER,
	  .details = "The pages of a reply share them." },
	{ "mcp_max_bytes", SETTING_INTEGER, "46000",
	  "How many bytes the whole text of a reply may have, or 0 for no limit", .max = INT32_MAX,
	  .stricter = STRICTER_LOWER,
	  .details = "The least is 1000. JSON, fences, headings and errors all count." },
	{ "mcp_max_lines", SETTING_INTEGER, "0",
	  "How many lines of page text a reply may have, or 0 for no limit", .max = INT32_MAX,
	  .stricter = STRICTER_LOWER, .details = "The least is 50." },
	{ "mcp_spill", SETTING_BOOLEAN, "false",
	  "Also write each uncut text to a file, as if every call had `spill`",
	  .details = "A list that lost entries to a limit is written to a file too." },
	{ "mcp_max_results", SETTING_INTEGER, "20", "The most results that a call may ask for",
	  .min = 1, .stricter = STRICTER_LOWER },
	{ "mcp_index_max_pages", SETTING_INTEGER, "2000",
	  "The most pages that a call may index or map", .min = 1, .max = INT32_MAX,
	  .stricter = STRICTER_LOWER },
	{ "mcp_index_wait", SETTING_DURATION, "30s",
	  "How long a call waits for a site to be indexed",
	  .details = "After that the indexing goes on in the background." },
	{ "mcp_allow_signed_in_clicks", SETTING_BOOLEAN, "false",
	  "Let a call click in a page that gets your cookies, password or headers",
	  .stricter = STRICTER_LOWER },
	{ "mcp_allow_raw", SETTING_BOOLEAN, "true", "Let the `scrape` and `search` tools give HTML",
	  .stricter = STRICTER_LOWER },

	{ "extractors", SETTING_WORDS, OWN_EXTRACTOR,
	  "Who turns a page into text, in the order to try them", .check = check_extractors,
	  .is_frozen = true,
	  .details = "`html` is ketch itself. The others are outside services, which learn the "
		     "URL. They are never told of a page that is private, was refused, or needs "
		     "your cookies or password.",
	  .starts_topic = "Readers and extractors" },
	{ "extractor_min_chars", SETTING_INTEGER, "200",
	  "How many characters an extractor must give, or else the next is tried", .min = 1,
	  .max = INT32_MAX, .stricter = STRICTER_LOWER },
	{ "github_private", SETTING_BOOLEAN, "false",
	  "Show the private repositories that your GitHub token can read",
	  .stricter = STRICTER_LOWER },
};

static struct {
	struct setting *rows;
	size_t count, capacity;
} table;

static void append_row(struct setting row)
{
	table.rows = xgrow(table.rows, &table.capacity, table.count, sizeof(row));
	table.rows[table.count++] = row;
}

/* Takes over the name and the help. Two providers may share a key. */
static void add_row(struct setting row)
{
	for (size_t i = LENGTH(settings); i < table.count; i++)
		if (strcmp(table.rows[i].name, row.name) == 0) {
			free((char *)row.name);
			free((char *)row.help);
			return;
		}
	append_row(row);
}

static void add_provider(const struct provider *provider)
{
	const char *id = provider->id;

	add_row((struct setting){ provider_url_setting(provider), SETTING_STRING,
				  provider->endpoint, xasprintf("The endpoint of %s", id),
				  .check = check_endpoint, .checked_at_use = true,
				  .in_template = provider->url_in_template, .is_endpoint = true,
				  .is_frozen = true, .provider = id,
				  .starts_topic = provider == providers[0] ? "Providers" : NULL });
	if (provider->key_need == KEY_NONE)
		return;
	add_row((struct setting){ provider_key_setting(provider), SETTING_STRING,
				  .help = xasprintf("A key for %s", id), .secret = true,
				  .provider = id });
	if (!provider->key_setting)
		add_row((struct setting){ xasprintf("%s_api_keys", id), SETTING_STRINGS,
					  .help = xasprintf("More keys for %s", id), .secret = true,
					  .file_only = true, .provider = id });
}

static void add_readers(void)
{
	AUTO(strlist) struct strlist all = provider_names(PROVIDES_READING);

	add_row((struct setting){
		"readers", SETTING_WORDS, strlist_join(&all, ","),
		"The sites that are read through their APIs, or `none`",
		.details = "`reddit` also needs a Redlib instance at `reddit_url`.",
		.check = check_readers, .may_be_none = true, .stricter = STRICTER_SHORTER });
}

const struct setting *settings_all(void)
{
	if (table.count)
		return table.rows;
	FOR_EACH(setting, settings)
		append_row(*setting);
	add_readers();
	for (const struct provider *const *provider = providers; *provider; provider++)
		add_provider(*provider);
	append_row((struct setting){ 0 });
	return table.rows;
}

const struct setting *settings_find(const char *name)
{
	struct span wanted = span_trim(span_of(name));
	char initial = wanted.len ? ascii_lower(*wanted.data) : '\0';

	/* Each page of a crawl asks for a dozen. */
	for (const struct setting *setting = settings_all(); setting->name; setting++)
		if (*setting->name == initial && span_equals_nocase(wanted, setting->name))
			return setting;
	return NULL;
}
