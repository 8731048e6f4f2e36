#include "ketch/config/proxy_url.h"

#include "base/alloc.h"
#include "base/url.h"
#include "ketch/secrets/guard.h"
#include "ketch/secrets/secrets.h"

/* The port of host[:port], or 0 if it gives none. */
static int given_port(const char *authority, const struct url *as_http)
{
	AUTO_FREE char *text = xasprintf("https://%s", authority);
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url as_https = { 0 };

	return url_parse(&as_https, text, &ignored) && as_https.port == as_http->port
		       ? as_http->port
		       : 0;
}

char *proxy_normalize(struct span given)
{
	static const struct scheme {
		const char *prefix;
		int port;
	} schemes[] = { { "http://", 80 },
			{ "https://", 443 },
			{ "socks5://", 1080 },
			{ "socks5h://", 1080 } };
	const struct scheme *scheme = schemes;

	FOR_EACH(known, schemes)
		if (span_starts_nocase(given, known->prefix))
			scheme = known;
	given = span_after(given,
			   span_starts_nocase(given, scheme->prefix) ? strlen(scheme->prefix) : 0);

	AUTO_FREE char *as_http = xasprintf("http://%.*s", SPAN_ARGS(given));
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	if (span_find(given, "://") || !url_parse(&url, as_http, &ignored))
		return NULL;

	struct span password = span_of(url.credentials);
	bool is_ipv6 = strchr(url.host, ':');

	span_cut(&password, ':');
	secrets_add_credentials(url.credentials);
	if (password.len >= SECRET_MIN_BYTES)
		guard_add_key(password);
	return xasprintf("%s%s%s%s%s%s:%d", scheme->prefix, url.credentials ?: "",
			 url.credentials ? "@" : "", is_ipv6 ? "[" : "", url.host,
			 is_ipv6 ? "]" : "",
			 given_port(as_http + strlen("http://"), &url) ?: scheme->port);
}
