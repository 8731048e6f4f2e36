#include "ketch/policy/proxy.h"

#include "base/address.h"
#include "base/alloc.h"

#define ONION_KEY_CHARS 56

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

static void configure(struct proxies *proxies, char *proxy)
{
	proxies->is_configured = true;
	proxies->for_http = proxy;
	proxies->for_https = xstrdup(proxy);
}

static void configure_tor(struct proxies *proxies, const struct config *config)
{
	const char *theirs = config_string(config, "tor_socks"), *upstream = proxies->exit.url;

	proxies->tor = theirs ? TOR_THEIRS : TOR_OURS;
	proxies->tor_port = (int)config_number(config, "tor_port");
	configure(proxies, theirs ? allocated(proxy_normalize(span_of(theirs)))
				  : xasprintf("socks5h://127.0.0.1:%d", proxies->tor_port));
	if (theirs && upstream)
		error_set(
			&proxies->obstacle, ERROR_PRECONDITION,
			"ketch cannot make the Tor of config tor_socks use config proxy; unset one of them");
	else if (span_starts(span_of(upstream), "https://"))
		error_set(
			&proxies->obstacle, ERROR_PRECONDITION,
			"Tor cannot go through a proxy that is reached over TLS; set config proxy to an http or socks5 one");
}

/* The first way out that the policies leave to the user, or NULL. */
static const char *command_to_open(const struct locks *locks)
{
	if (!locks_file_of(locks, "proxy"))
		return "ketch config set proxy URL";
	if (!locks_file_of(locks, "tor"))
		return "ketch tor up";
	return locks_keep_on(locks, "egress_lock") ? NULL : "ketch proxy unlock";
}

static void shut(struct proxies *proxies, const struct config *config)
{
	const char *command = command_to_open(&config->locks);

	proxies->is_shut = true;
	proxies->fix_if_shut = command ?: "ask the policy's owner to set config proxy";
	error_set(&proxies->obstacle, ERROR_PRECONDITION,
		  "config egress_lock is on, and no proxy is set; %s%s", command ? "run: " : "",
		  proxies->fix_if_shut);
}

static bool load(struct proxies *proxies, const struct config *config, bool with_tor,
		 struct error *err)
{
	if (!exit_in_force(&proxies->exit, config, err))
		return false;
	if (with_tor)
		configure_tor(proxies, config);
	else if (proxies->exit.url)
		configure(proxies, xstrdup(proxies->exit.url));
	if (!exit_check_keys(&proxies->exit, &proxies->obstacle))
		return true;
	if (!proxies->is_configured && config_number(config, "egress_lock"))
		shut(proxies, config);
	if (proxies->is_configured || proxies->is_shut || config_string(config, "proxy"))
		return true;
	strlist_add_split(&proxies->exceptions, variable("NO_PROXY"), ',');
	return load_variable(&proxies->for_http, "HTTP_PROXY", config, err) &&
	       load_variable(&proxies->for_https, "HTTPS_PROXY", config, err);
}

bool proxies_load(struct proxies *proxies, const struct config *config, struct error *err)
{
	return load(proxies, config, config_number(config, "tor"), err);
}

bool proxies_load_for_tor(struct proxies *proxies, const struct config *config, struct error *err)
{
	return load(proxies, config, true, err);
}

void proxies_release(struct proxies *proxies)
{
	free(proxies->for_http);
	free(proxies->for_https);
	strlist_release(&proxies->exceptions);
	proxy_exit_release(&proxies->exit);
	error_release(&proxies->obstacle);
	*proxies = (struct proxies){ 0 };
}

const char *proxies_main(const struct proxies *proxies)
{
	return proxies->for_https ?: proxies->for_http;
}

struct daemon_route proxies_tor_route(const struct proxies *proxies)
{
	return (struct daemon_route){ proxies->exit.url, proxies->tor_port };
}

/* Asked at each request: once our Tor has gone, any program could hold its port. */
bool proxies_check_route(const struct proxies *proxies, struct error *err)
{
	if (proxies->obstacle.kind)
		return fail_as(err, &proxies->obstacle);
	if (proxies->tor != TOR_OURS)
		return true;

	enum daemon_state state = daemon_state(&tor_daemon, proxies_tor_route(proxies));

	if (state == DAEMON_STALE)
		return fail_widely(
			err, EXTENT_RUN, ERROR_PRECONDITION,
			"Tor runs on another route than the one in force; run: ketch tor up");
	return state == DAEMON_RUNNING ||
	       fail_widely(
		       err, EXTENT_RUN, ERROR_UPSTREAM,
		       "Tor is on but not running, and ketch will not connect without it; run: ketch tor up");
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
	return reach_is_inside(reach, url) || proxies_check_route(proxies, err) ||
	       fail_within(err, "%s %s", err->kind == ERROR_UPSTREAM ? "cannot fetch" : "refused",
			   url->text);
}

static bool check_resolves_onions(const char *proxy, struct error *err)
{
	return span_starts(span_of(proxy), "socks5h://") ||
	       fail(err, ERROR_PRECONDITION,
		    "an onion name would leak unless config proxy is a socks5h URL, such as Tor's; run: ketch tor up");
}

bool proxies_check_reach_onions(const struct proxies *proxies, struct error *err)
{
	return check_resolves_onions(proxies_main(proxies), err);
}

/* Any subdomains come before the label that is the service's key. */
static bool is_onion_address(const char *host)
{
	size_t len = strlen(host), whole = ONION_KEY_CHARS + strlen(".onion");

	return len >= whole && (len == whole || host[len - whole - 1] == '.') &&
	       strspn(host + len - whole, "abcdefghijklmnopqrstuvwxyz234567") == ONION_KEY_CHARS;
}

bool proxies_check_onion(const struct proxies *proxies, const struct reach *reach,
			 const struct url *url, struct error *err)
{
	if (!host_is_onion(url->host))
		return true;
	if (proxies->tor && !is_onion_address(url->host))
		return fail(
			err, ERROR_VALIDATION,
			"invalid URL %s: an onion address has 56 letters and digits of base 32 before .onion",
			url->text);
	return check_resolves_onions(proxy_for(proxies, reach, url), err) ||
	       fail_within(err, "refused %s", url->text);
}

bool is_onion_url(const char *text)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	return text && strcasestr(text, ".onion") && url_parse(&url, text, &ignored) &&
	       host_is_onion(url.host);
}
