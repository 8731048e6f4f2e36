#include "ketch/policy/proxy.h"

#include "base/address.h"
#include "base/alloc.h"

static struct span variable(const char *name)
{
	AUTO_FREE char *lower = span_dup_lower(span_of(name));
	struct span value = span_trim(span_of(getenv(name)));

	return value.len ? value : span_trim(span_of(getenv(lower)));
}

/* Were libcurl to resolve names for the proxy, they would leak, and nothing would judge their
 * addresses. */
char *proxy_for_fetcher(const char *proxy)
{
	if (span_starts(span_of(proxy), "socks5://"))
		return xasprintf("socks5h%s", proxy + strlen("socks5"));
	return xstrdup_optional(proxy);
}

static bool load_variable(char **proxy, const char *name, const struct config *config,
			  struct error *err)
{
	const char *policy = locks_file_of(&config->locks, "proxy");

	if (variable(name).len == 0)
		name = "ALL_PROXY";
	if (variable(name).len == 0)
		return true;
	if (policy)
		return fail(err, ERROR_PRECONDITION,
			    "%s would set a proxy, which the policy %s locks; unset it", name,
			    policy);
	*proxy = proxy_normalize(variable(name));
	return *proxy ||
	       fail(err, ERROR_PRECONDITION,
		    "%s is not an http, https, socks5 or socks5h URL; write it as http://host:port, or unset it",
		    name);
}

bool proxies_load(struct proxies *proxies, const struct config *config, struct error *err)
{
	struct span configured = span_of(config_string(config, "proxy"));

	proxies->is_configured = configured.len && !span_equals_nocase(configured, PROXY_DIRECT);
	proxies->is_shut = !proxies->is_configured && config_number(config, "egress_lock");
	if (proxies->is_configured) {
		proxies->for_http = allocated(proxy_normalize(configured));
		proxies->for_https = xstrdup(proxies->for_http);
	}
	if (configured.len || proxies->is_shut)
		return true;
	strlist_add_split(&proxies->exceptions, variable("NO_PROXY"), ',');
	return load_variable(&proxies->for_http, "HTTP_PROXY", config, err) &&
	       load_variable(&proxies->for_https, "HTTPS_PROXY", config, err);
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

const char *proxy_for(const struct proxies *proxies, const struct reach *reach,
		      const struct url *url)
{
	const char *proxy = url->secure ? proxies->for_https : proxies->for_http;

	if (!proxy || host_is_loopback(url->host) ||
	    (proxies->is_configured && reach_is_inside(reach, url)))
		return NULL;
	for (size_t i = 0; i < proxies->exceptions.count; i++)
		if (is_excepted(proxies->exceptions.items[i], url))
			return NULL;
	return proxy;
}

bool proxies_check_egress(const struct proxies *proxies, const struct reach *reach,
			  const struct url *url, struct error *err)
{
	return !proxies->is_shut || reach_is_inside(reach, url) ||
	       fail(err, ERROR_PRECONDITION,
		    "refused %s: config egress_lock is on, and no proxy is set; run: ketch config set proxy URL",
		    url->text);
}

bool proxies_check_onion(const struct proxies *proxies, const struct reach *reach,
			 const struct url *url, struct error *err)
{
	return !host_is_within(url->host, "onion") ||
	       span_starts(span_of(proxy_for(proxies, reach, url)), "socks5h://") ||
	       fail(err, ERROR_PRECONDITION,
		    "refused %s: an onion name would leak unless config proxy is a socks5h URL, such as Tor's",
		    url->text);
}
