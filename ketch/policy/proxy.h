/*
 * Which way a request leaves: by Tor or config `proxy`, which lock egress, or else by the variables
 * HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY, in either case. A route that is chosen and
 * cannot be used still gives a proxy here, so no mistake elsewhere sends a request directly.
 */
#pragma once

#include "base/url.h"
#include "ketch/config/exits.h"
#include "ketch/config/proxy_url.h"
#include "ketch/daemons/daemon.h"
#include "ketch/policy/reach.h"

enum tor_use { TOR_OFF, TOR_OURS, TOR_THEIRS };

struct proxies {
	char *for_http, *for_https;
	struct strlist exceptions;
	bool is_configured; /* and then both are that proxy, or Tor */
	bool is_shut;	    /* config egress_lock is on, and there is none */
	const char *fix_if_shut;
	struct proxy_exit exit; /* config proxy, which under Tor is Tor's way out */
	enum tor_use tor;
	int tor_port;
	struct error obstacle; /* why, by the settings alone, no outside request can be made */
};

/* A bad variable is ERROR_PRECONDITION, and an unknown exit ERROR_VALIDATION. */
MUST_CHECK bool proxies_load(struct proxies *proxies, const struct config *config,
			     struct error *err);
/* The same as if config tor were on. */
MUST_CHECK bool proxies_load_for_tor(struct proxies *proxies, const struct config *config,
				     struct error *err);
void proxies_release(struct proxies *proxies);
DEFINE_AUTO_RELEASE(proxies)

/* The one for https, or else for http, or NULL. */
const char *proxies_main(const struct proxies *proxies);

/* What ketch's own Tor has to run with. */
struct daemon_route proxies_tor_route(const struct proxies *proxies);

/* Whether outside requests can be made now. Our Tor being down is ERROR_UPSTREAM. */
MUST_CHECK bool proxies_check_route(const struct proxies *proxies, struct error *err);

/* Whether onion names can go to the proxy. Else ERROR_PRECONDITION. */
MUST_CHECK bool proxies_check_reach_onions(const struct proxies *proxies, struct error *err);

/* NULL to connect directly. */
const char *proxy_for(const struct proxies *proxies, const struct reach *reach,
		      const struct url *url);

/* As those two, for one URL. Under Tor, a malformed onion name is ERROR_VALIDATION. */
MUST_CHECK bool proxies_check_egress(const struct proxies *proxies, const struct reach *reach,
				     const struct url *url, struct error *err);
MUST_CHECK bool proxies_check_onion(const struct proxies *proxies, const struct reach *reach,
				    const struct url *url, struct error *err);

/* The proxy as the fetcher gets it, or NULL. */
char *proxy_for_fetcher(const char *proxy);

static inline bool host_is_onion(const char *host)
{
	return host_is_within(host, "onion");
}

/* The same for the text of a URL, which may be NULL. */
bool is_onion_url(const char *text);
