#include "ketch/policy/proxy.h"

#include "base/address.h"
#include "base/alloc.h"
#include "ketch/policy/secrets.h"

static struct span variable(const char *name)
{
	AUTO_FREE char *lower = span_dup_lower(span_of(name));
	struct span value = span_trim(span_of(getenv(name)));

	return value.len ? value : span_trim(span_of(getenv(lower)));
}

/* Rebuilds a proxy's URL from its parts, as for any other. NULL if it is not one. */
static char *normalize(struct span given)
{
	static const char *const schemes[] = { "http://", "https://", "socks5://", "socks5h://" };
	const char *scheme = schemes[0];

	FOR_EACH(known, schemes)
		if (span_starts_nocase(given, *known)) {
			scheme = *known;
			given = span_after(given, strlen(scheme));
			break;
		}

	/* Were libcurl to resolve names for the proxy, nothing would judge their addresses. */
	if (strcmp(scheme, "socks5://") == 0)
		scheme = "socks5h://";

	AUTO_FREE char *as_http = xasprintf("http://%.*s", SPAN_ARGS(given));
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	if (span_find(given, "://") || !url_parse(&url, as_http, &ignored))
		return NULL;

	struct span password = span_of(url.credentials);

	span_cut(&password, ':');
	secrets_add(password);
	/* Without a port libcurl would try 1080, which is right only for SOCKS. */
	return xasprintf("%s%s%s%s%s", scheme, url.credentials ?: "", url.credentials ? "@" : "",
			 url.origin + strlen("http://"),
			 scheme == schemes[0] && url.port == 80 ? ":80" : "");
}

static bool load_proxy(char **proxy, const char *name, struct error *err)
{
	if (variable(name).len == 0)
		name = "ALL_PROXY";
	if (variable(name).len == 0)
		return true;
	*proxy = normalize(variable(name));
	return *proxy ||
	       fail(err, ERROR_PRECONDITION,
		    "%s is not an http, https, socks5 or socks5h URL; write it as http://host:port, or unset it",
		    name);
}

bool proxies_load(struct proxies *proxies, struct error *err)
{
	strlist_add_split(&proxies->exceptions, variable("NO_PROXY"), ',');
	return load_proxy(&proxies->for_http, "HTTP_PROXY", err) &&
	       load_proxy(&proxies->for_https, "HTTPS_PROXY", err);
}

void proxies_release(struct proxies *proxies)
{
	free(proxies->for_http);
	free(proxies->for_https);
	strlist_release(&proxies->exceptions);
	*proxies = (struct proxies){ 0 };
}

/* An entry is "*", an address range, or a host with its subdomains and perhaps a port. */
static bool is_excepted(const char *entry, const struct url *url)
{
	struct address_range range;
	struct address address;

	if (strcmp(entry, "*") == 0)
		return true;
	if (address_range_parse(&range, entry))
		return address_parse(&address, url->host) &&
		       address_range_contains(&range, &address);

	struct span host = span_of(entry + strspn(entry, "*."));
	const char *colon = strrchr(host.data, ':');
	int64_t port = url->port;

	if (colon && span_to_int(span_of(colon + 1), &port))
		host.len = (size_t)(colon - host.data);

	AUTO_FREE char *domain = host_normalize(host);

	return domain && port == url->port && host_is_within(url->host, domain);
}

const char *proxy_for(const struct proxies *proxies, const struct url *url)
{
	const char *proxy = url->secure ? proxies->for_https : proxies->for_http;

	if (!proxy || host_is_loopback(url->host))
		return NULL;
	for (size_t i = 0; i < proxies->exceptions.count; i++)
		if (is_excepted(proxies->exceptions.items[i], url))
			return NULL;
	return proxy;
}
