/* Which URLs belong to a crawl, and the one spelling under which it knows each. */
#pragma once

#include "base/pattern.h"
#include "base/strlist.h"
#include "base/url.h"

struct scope {
	struct strlist hosts;
	const struct strlist *allow; /* a path must contain one of them, if there are any */
	struct pattern *deny;
	size_t deny_count;
};

/* `allow` must outlive the scope. A bad pattern is ERROR_VALIDATION. */
MUST_CHECK bool scope_init(struct scope *scope, const char *host, const struct strlist *allow,
			   const struct strlist *deny, struct error *err);
void scope_release(struct scope *scope);

/* Follows the seed to another host. The old one stays only if the two differ by "www.". */
void scope_move(struct scope *scope, const char *host);

bool scope_has_host(const struct scope *scope, const struct url *url);
bool scope_denies(const struct scope *scope, const struct url *url);

/* By its host, and by both filters. */
bool scope_admits(const struct scope *scope, const struct url *url);

/* True for the names of images, archives and the like, which are not worth a request. */
bool url_names_media(const struct url *url);

/* Gives escapes one spelling, drops utm_* parameters, and sorts the others by name. */
void url_normalize(struct url *url);
