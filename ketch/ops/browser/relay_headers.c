#include "ketch/ops/browser/relay_headers.h"

#include <libpsl.h>

#include "base/clock.h"
#include "ketch/config/locale.h"

#define TOKEN_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%&'*+-.^_`|~"

const char *host_site(const char *host)
{
	struct address address;

	return address_parse(&address, host) ? host
					     : psl_registrable_domain(psl_builtin(), host) ?: host;
}

bool hosts_are_same_site(const char *host, const char *other)
{
	return strcmp(host_site(host), host_site(other)) == 0;
}

static bool starts_with_any(const char *header, const char *const *starts)
{
	while (*starts && !span_starts_nocase(span_of(header), *starts))
		starts++;
	return *starts != NULL;
}

/* The fetcher frames the request, and the front says who makes it. */
static bool may_be_sent(const char *header)
{
	static const char *const ours[] = { "accept-encoding:",
					    "connection:",
					    "content-length:",
					    "cookie:",
					    "expect:",
					    "host:",
					    "keep-alive:",
					    "proxy-",
					    "sec-ch-",
					    "te:",
					    "trailer:",
					    "transfer-encoding:",
					    "upgrade:",
					    "user-agent:",
					    NULL };
	size_t name_len = strspn(header, TOKEN_CHARS);

	return name_len && header[name_len] == ':' && !starts_with_any(header, ours);
}

static struct span value_of(const struct strlist *headers, const char *start)
{
	for (size_t i = 0; i < headers->count; i++)
		if (span_starts_nocase(span_of(headers->items[i]), start))
			return span_trim(span_after(span_of(headers->items[i]), strlen(start)));
	return SPAN("");
}

/* A redirect through another site shows in the Origin header. */
bool request_stays_within_site(const struct strlist *headers, const struct url *url,
			       const struct url *home)
{
	AUTO_FREE char *named = span_dup(value_of(headers, "origin:"));
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url origin = { 0 };

	return hosts_are_same_site(url->host, home->host) &&
	       (!*named || (url_parse(&origin, named, &ignored) &&
			    hosts_are_same_site(origin.host, home->host)));
}

static bool has_cookie(struct span cookies, struct span name)
{
	while (cookies.len) {
		struct span cookie = span_trim(span_cut(&cookies, ';'));
		struct span its_name = span_cut(&cookie, '=');

		if (span_same(its_name, name))
			return true;
	}
	return false;
}

/* The browser's value for one of the jar's names may be a redacted echo, so the jar's wins. */
static void add_cookies(struct strlist *headers, const char *from_jar, struct span from_browser)
{
	AUTO(buf) struct buf all = { 0 };

	buf_add_span(&all, span_of(from_jar));
	while (from_browser.len) {
		struct span cookie = span_trim(span_cut(&from_browser, ';')), rest = cookie;

		if (!has_cookie(span_of(from_jar), span_cut(&rest, '=')))
			buf_addf(&all, "%s%.*s", all.len ? "; " : "", SPAN_ARGS(cookie));
	}
	if (all.len)
		strlist_addf(headers, "Cookie: %s", all.data);
}

struct strlist headers_for_site(const struct client *client, const struct cookie_jar *session,
				const struct strlist *from_browser, const struct url *url,
				bool uses_jar)
{
	AUTO_FREE char *cookies = uses_jar ? cookie_jar_header(&client->jar, session, url,
							       wall_clock_ms() / SECOND_MS)
					   : NULL;
	struct locale locale = locale_of(client->config);
	struct strlist headers = { 0 };

	strlist_addf(&headers, "User-Agent: %s", config_string(client->config, "user_agent"));
	if (*locale.tag)
		strlist_addf(&headers, "Accept-Language: %s", locale.accept_language);
	for (size_t i = 0; i < from_browser->count; i++)
		if (may_be_sent(from_browser->items[i]) &&
		    !(*locale.tag &&
		      span_starts_nocase(span_of(from_browser->items[i]), "accept-language:")))
			strlist_add(&headers, from_browser->items[i]);
	/* A header without a value keeps libcurl from making one up. */
	if (!value_of(from_browser, "content-type:").len)
		strlist_add(&headers, "Content-Type:");
	add_cookies(&headers, cookies, value_of(from_browser, "cookie:"));
	if (uses_jar)
		page_headers_apply(&client->headers, url, &headers);
	return headers;
}

struct strlist headers_for_browser(const struct fetch_reply *reply)
{
	/* The body has been unpacked, and is to be shown and never saved. */
	static const char *const untrue[] = { ":",
					      "content-encoding:",
					      "content-length:",
					      "transfer-encoding:",
					      "content-disposition:",
					      NULL };
	struct strlist headers = { 0 };

	for (size_t i = 0; i < reply->headers.count; i++)
		if (!starts_with_any(reply->headers.items[i], untrue))
			strlist_add(&headers, reply->headers.items[i]);
	return headers;
}
