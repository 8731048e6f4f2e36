#include "ketch/policy/domains.h"

#include "base/alloc.h"

static struct strlist read_entries(const struct config *config, const char *name)
{
	AUTO(strlist) struct strlist typed = config_list(config, name);
	struct strlist entries = { 0 };

	for (size_t i = 0; i < typed.count; i++)
		strlist_add_owned(&entries, allocated(domain_normalize(span_of(typed.items[i]))));
	return entries;
}

void domains_init(struct domains *domains, const struct config *config)
{
	*domains = (struct domains){ read_entries(config, "allow_domains"),
				     read_entries(config, "deny_domains") };
}

void domains_release(struct domains *domains)
{
	strlist_release(&domains->allowed);
	strlist_release(&domains->denied);
}

const char *domains_find(const struct strlist *entries, const char *host)
{
	for (size_t i = 0; i < entries->count; i++)
		if (host_is_within(host, entries->items[i]))
			return entries->items[i];
	return NULL;
}

bool domains_check_denied(const struct domains *domains, const struct url *url, struct error *err)
{
	const char *entry = domains_find(&domains->denied, url->host);

	return !entry || fail(err, ERROR_PRECONDITION, "refused %s: config deny_domains lists %s",
			      url->text, entry);
}

bool domains_check_allowed(const struct domains *domains, const struct url *url, struct error *err)
{
	return !domains->allowed.count || domains_find(&domains->allowed, url->host) ||
	       fail(err, ERROR_PRECONDITION, "refused %s: config allow_domains does not list %s",
		    url->text, url->host);
}

bool domains_check(const struct domains *domains, const struct url *url, struct error *err)
{
	return domains_check_denied(domains, url, err) && domains_check_allowed(domains, url, err);
}
