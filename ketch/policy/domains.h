/* Config allow_domains and deny_domains. An entry covers its subdomains, and deny wins. */
#pragma once

#include "base/url.h"
#include "ketch/config/config.h"

struct domains {
	struct strlist allowed; /* empty for all */
	struct strlist denied;
};

void domains_init(struct domains *domains, const struct config *config);
void domains_release(struct domains *domains);

/* The entry that covers the host, or NULL. */
const char *domains_find(const struct strlist *entries, const char *host);

/* Each fails with ERROR_PRECONDITION. */
MUST_CHECK bool domains_check_denied(const struct domains *domains, const struct url *url,
				     struct error *err);
MUST_CHECK bool domains_check_allowed(const struct domains *domains, const struct url *url,
				      struct error *err);
MUST_CHECK bool domains_check(const struct domains *domains, const struct url *url,
			      struct error *err);
