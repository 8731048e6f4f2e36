/*
 * Which way a request leaves: by config `proxy`, which locks egress, or else by the variables
 * HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY, in either case.
 */
#pragma once

#include "base/url.h"
#include "ketch/config/proxy_url.h"
#include "ketch/policy/reach.h"

struct proxies {
	char *for_http, *for_https;
	struct strlist exceptions;
	bool is_configured; /* and then both are that proxy */
	bool is_shut;	    /* config egress_lock is on, and there is none */
};

/* Fails with ERROR_PRECONDITION, naming the variable. Passwords become secrets. */
MUST_CHECK bool proxies_load(struct proxies *proxies, const struct config *config,
			     struct error *err);
void proxies_release(struct proxies *proxies);

/* NULL to connect directly. */
const char *proxy_for(const struct proxies *proxies, const struct reach *reach,
		      const struct url *url);

/* Each fails with ERROR_PRECONDITION. */
MUST_CHECK bool proxies_check_egress(const struct proxies *proxies, const struct reach *reach,
				     const struct url *url, struct error *err);
MUST_CHECK bool proxies_check_onion(const struct proxies *proxies, const struct reach *reach,
				    const struct url *url, struct error *err);

/* The proxy as the fetcher gets it, or NULL. */
char *proxy_for_fetcher(const char *proxy);
