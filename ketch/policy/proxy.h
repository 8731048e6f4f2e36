/* The proxy variables: HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY, in either case. */
#pragma once

#include "base/strlist.h"
#include "base/url.h"

struct proxies {
	char *for_http, *for_https;
	struct strlist exceptions;
};

/* Fails with ERROR_PRECONDITION, naming the variable. Passwords become secrets. */
MUST_CHECK bool proxies_load(struct proxies *proxies, struct error *err);
void proxies_release(struct proxies *proxies);

/* NULL to connect directly, as loopback hosts always do. */
const char *proxy_for(const struct proxies *proxies, const struct url *url);
