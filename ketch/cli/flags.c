#include "ketch/cli/flags.h"

const struct flag flag_json = { "json", .help = "Print JSON" };
const struct flag flag_timeout = { "timeout", FLAG_DURATION, "DURATION",
				   "Give up after this long, such as 30s, and exit 6" };
const struct flag flag_help = { "help", .help = "Show this help", .letter = 'h' };
const struct flag *const global_flags[] = { &flag_json, &flag_timeout, &flag_help, NULL };

static const struct flag flag_allow_domains = { "allow-domains",
						FLAG_STRING,
						"LIST",
						"Read pages only from these domains",
						.setting = "allow_domains",
						.accumulates = true };
static const struct flag flag_deny_domains = { "deny-domains",
					       FLAG_STRING,
					       "LIST",
					       "Send no request to these domains",
					       .setting = "deny_domains",
					       .accumulates = true };
static const struct flag flag_polite = {
	"polite", .help = "Always obey robots.txt, and ask a host once a second",
	.setting = "polite"
};
const struct flag flag_audit_log = { "audit-log", FLAG_STRING, "FILE",
				     "Add a line of JSON for each request to a file, or stderr",
				     .setting = "audit_log" };
const struct flag flag_verbose = { "verbose", .help = "Show each request on stderr" };
const struct flag *const policy_flags[] = { &flag_allow_domains, &flag_deny_domains, &flag_polite,
					    &flag_audit_log,	 &flag_verbose,	     NULL };

const struct flag flag_select = { "select", FLAG_STRING, "CSS",
				  "Convert only the elements that match" };
const struct flag flag_pages = { "pages", FLAG_STRING, "RANGE",
				 "Read only these pages of a PDF, such as 3-7" };
const struct flag flag_trim = { "trim",
				.help = "Drop emphasis, images, link targets and heading marks" };
const struct flag flag_max_chars = { "max-chars", FLAG_INTEGER, "N",
				     "Keep the first N characters of each page" };
const struct flag flag_extract_mode = { "extract-mode", FLAG_STRING, "MODE",
					"How much to keep: clean, complete or full",
					.setting = "extract_mode" };
const struct flag flag_quiet = { "quiet", .help = "Print the body without frontmatter",
				 .letter = 'q' };

const struct flag flag_focus = { "focus", FLAG_STRING, "PHRASE",
				 "Show only the sections that best match" };
const struct flag flag_section = { "section", FLAG_STRING, "HEADING",
				   "Show only this section, by its text or anchor" };
const struct flag flag_outline = { "outline", .help = "Show only the headings, with their sizes" };
const struct flag flag_pattern = { "pattern", FLAG_STRING, "REGEX",
				   "Show only the matches, with their places" };
const struct flag flag_context_chars = { "context-chars", FLAG_OFFSET, "N",
					 "Characters on each side of a match",
					 .fallback = CONTEXT_DEFAULT_CHARS };
const struct flag flag_page = { "page", FLAG_COUNT, "N", "Show only the Nth page of the text" };
const struct flag flag_page_tokens = { "page-tokens", FLAG_COUNT, "N",
				       "The size of such a page (default 4000)" };
const struct flag flag_links = { "links", .help = "Show only the links" };
const struct flag flag_cursor = { "cursor", FLAG_STRING, "CURSOR",
				  "Go on from the next_cursor of a text that was cut" };
const struct flag flag_spill = { "spill", .help = "Also write the uncut text to a private file" };

const struct flag flag_fence = { "fence",
				 .help = "Put outside text between markers that call it data",
				 .setting = "fence" };
const struct flag flag_datamark = { "datamark",
				    .help = "The same, and mark the gaps between its words",
				    .setting = "datamark" };

const struct flag flag_concurrency = { "concurrency", FLAG_COUNT, "N",
				       "How many pages to work on at once", .fallback = 5 };
const struct flag flag_shard = { "shard", FLAG_STRING, "K/N",
				 "Take only the Kth of N stable shares of the URLs" };
const struct flag flag_fail = { "fail",
				.help = "If any page fails, exit with the first failure's code" };
const struct flag flag_no_cache = { "no-cache", .help = "Neither read nor write the cache" };
const struct flag flag_offline = { "offline",
				   .help = "Answer only from the cache; a miss exits 3" };

const struct flag flag_cookie_file = { "cookie-file", FLAG_STRING, "FILE",
				       "Send cookies from a Netscape cookies.txt; \"\" for none",
				       .setting = "cookie_file" };
const struct flag flag_user_agent = { "user-agent", FLAG_STRING, "TEXT",
				      "The User-Agent header; \"\" for the default",
				      .setting = "user_agent" };
const struct flag flag_allow_private_hosts = { "allow-private-hosts",
					       .help = "Let any host have a private address",
					       .setting = "private_hosts", .sets_to = "allow" };

const struct flag flag_backend = { "backend", FLAG_STRING, "NAME", "The provider to ask",
				   .letter = 'b' };
const struct flag flag_limit = { "limit",	FLAG_COUNT,
				 "N",		"How many results to give (default: config limit)",
				 .letter = 'l', .setting = "limit" };
const struct flag flag_minimal = {
	"minimal", .help = "Print one line for each result, with tabs between its columns"
};

int64_t flags_limit(const struct invocation *invocation)
{
	return config_number(&invocation->config, "limit");
}

enum fence flags_fence(const struct invocation *invocation)
{
	return fence_of_config(&invocation->config, false);
}

struct shaping flags_shaping(const struct invocation *invocation)
{
	return (struct shaping){
		.trim = flag_is_on(invocation, &flag_trim),
		.max_chars = flag_number(invocation, &flag_max_chars),
		.cursor = flag_value(invocation, &flag_cursor),
		.spill = flag_is_on(invocation, &flag_spill),
		.fence = flags_fence(invocation),
		.focus = flag_text(invocation, &flag_focus),
		.section = flag_text(invocation, &flag_section),
		.pattern = flag_text(invocation, &flag_pattern),
		.outline = flag_is_on(invocation, &flag_outline),
		.links = flag_is_on(invocation, &flag_links),
		.page = flag_number(invocation, &flag_page),
		.context_chars = flag_number(invocation, &flag_context_chars),
		.page_tokens = flag_number(invocation, &flag_page_tokens),
	};
}

bool flags_cache_use(const struct invocation *invocation, enum cache_use *use, struct error *err)
{
	bool bypass = flag_is_on(invocation, &flag_no_cache),
	     only = flag_is_on(invocation, &flag_offline);

	*use = bypass ? CACHE_BYPASS : only ? CACHE_ONLY : CACHE_USE;
	return !(bypass && only) ||
	       fail(err, ERROR_VALIDATION,
		    "--offline reads only the cache, and --no-cache never does; use one of them");
}
