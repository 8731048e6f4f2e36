/*
 * An http or https URL that can be fetched. Policy looks at `host` and `port`, and the fetcher
 * gets `text`, which is rebuilt from them, so the two cannot read one URL differently.
 */
#pragma once

#include "base/address.h"
#include "base/buf.h"
#include "base/error.h"

struct url {
	bool secure;
	char *host; /* lower-case ASCII or a canonical address; no brackets or trailing dot */
	int port;
	char *path;	   /* starts with a slash */
	char *query;	   /* without its "?"; NULL if there is none */
	char *fragment;	   /* likewise */
	char *credentials; /* "user:password", still escaped; NULL if there are none */
	char *origin;	   /* "scheme://host[:port]" */
	char *text;	   /* origin, path and query */
};

void url_release(struct url *url);
DEFINE_AUTO_RELEASE(url)

/* Fails with ERROR_VALIDATION, in a message that starts "invalid URL". */
MUST_CHECK bool url_parse(struct url *url, const char *text, struct error *err);
MUST_CHECK bool url_resolve(struct url *url, const struct url *base, const char *reference,
			    struct error *err);
struct url url_copy(const struct url *url);

/* Returns text, which need not be a valid URL, with any password in it masked. */
char *url_without_password(const char *text);

/* A host name or address in the form of url.host, or NULL if it is neither. */
char *host_normalize(struct span host);
const char *host_without_www(const char *host);

/* The same for a domain as people write it in a list: "https://example.com/", "*.example.com". */
char *domain_normalize(struct span text);

bool starts_as_url(struct span text);
