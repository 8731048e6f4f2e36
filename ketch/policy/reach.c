#include "ketch/policy/reach.h"

#include "base/alloc.h"

static enum private_hosts locked_mode_of(const struct locks *locks)
{
	struct span word = span_of(json_as_string(locks_value_of(locks, "private_hosts")));

	if (span_is_among(word, "allow"))
		return PRIVATE_ALLOW;
	return span_is_among(word, "deny") ? PRIVATE_DENY : PRIVATE_NAMED;
}

void reach_init(struct reach *reach, const struct config *config)
{
	AUTO(strlist) struct strlist entries = config_list(config, "private_allow");
	struct address_range range;

	*reach = (struct reach){ .mode = (enum private_hosts)config_choice(config,
									   "private_hosts") };
	reach->is_locked = locks_file_of(&config->locks, "private_hosts") != NULL;
	if (reach->is_locked)
		reach->locked_mode = locked_mode_of(&config->locks);
	for (size_t i = 0; i < entries.count; i++) {
		const char *entry = entries.items[i];

		if (address_range_parse(&range, entry))
			strlist_add(&reach->allowed_ranges, entry);
		else
			strlist_add_owned(&reach->allowed_hosts,
					  allocated(host_normalize(span_of(entry))));
	}
}

void reach_release(struct reach *reach)
{
	strlist_release(&reach->allowed_hosts);
	strlist_release(&reach->allowed_ranges);
	strset_release(&reach->named);
	strset_release(&reach->public_hosts);
}

/* Ports 80 and 443 count as one, so that a site may move its visitors to https. */
static char *place_of(const struct url *url)
{
	return xasprintf("%s %d", url->host, url->port == 443 ? 80 : url->port);
}

void reach_trust(struct reach *reach, const struct url *url)
{
	AUTO_FREE char *place = place_of(url);

	strset_add(&reach->named, place);
}

void reach_learn(struct reach *reach, const struct url *url, const char *address)
{
	struct address parsed;

	if (address && address_parse(&parsed, address) &&
	    address_classify(&parsed) == ADDRESS_PUBLIC)
		strset_add(&reach->public_hosts, url->host);
}

enum address_class reach_of(const struct reach *reach, const struct url *url)
{
	AUTO_FREE char *place = place_of(url);

	if (strlist_contains(&reach->allowed_hosts, url->host))
		return ADDRESS_RESTRICTED;
	if (reach->mode == PRIVATE_ALLOW)
		return ADDRESS_PRIVATE;
	if (reach->mode == PRIVATE_NAMED && strset_contains(&reach->named, place) &&
	    !strset_contains(&reach->public_hosts, url->host))
		return ADDRESS_PRIVATE;
	return ADDRESS_PUBLIC;
}

/* All that can be checked if a proxy resolves the name. `localhost` never goes to a proxy. */
static const char *evident_address(const char *host)
{
	return strcmp(host, "metadata.google.internal") == 0 ? "169.254.169.254" : host;
}

static const char *why_not_private(const struct reach *reach, const struct url *url)
{
	if (reach->mode == PRIVATE_DENY)
		return "config private_hosts is deny";
	if (strset_contains(&reach->public_hosts, url->host))
		return "the same name was public a moment ago (config private_hosts is named)";
	return "you did not name that host and port (config private_hosts is named)";
}

static bool admits(const struct reach *reach, const struct url *url, const struct address *address)
{
	return address_is_admitted(address, reach_of(reach, url), &reach->allowed_ranges);
}

bool reach_policy_refuses(const struct reach *reach, const struct url *url, const char *address)
{
	struct reach loosest = *reach;
	struct address parsed;

	loosest.mode = reach->locked_mode;
	return reach->is_locked && address_parse(&parsed, address ?: evident_address(url->host)) &&
	       !admits(&loosest, url, &parsed);
}

bool reach_check(const struct reach *reach, const struct url *url, const char *address,
		 struct error *err)
{
	const char *text = address ?: evident_address(url->host);
	struct address parsed;

	if (!address_parse(&parsed, text) || admits(reach, url, &parsed))
		return true;
	if (address_classify(&parsed) == ADDRESS_RESTRICTED)
		return fail(
			err, ERROR_PRECONDITION,
			"refused %s: %s is a link-local or cloud metadata address; only an entry in config private_allow permits it",
			url->text, text);
	if (reach_policy_refuses(reach, url, address))
		return fail(
			err, ERROR_PRECONDITION,
			"refused %s: %s is a private address, and %s; a policy locks that and config private_allow, so ask its owner to add the host",
			url->text, text, why_not_private(reach, url));
	if (reach->is_locked)
		return fail(
			err, ERROR_PRECONDITION,
			"refused %s: %s is a private address, and %s; the policy lets you set that to %s",
			url->text, text, why_not_private(reach, url),
			reach->locked_mode == PRIVATE_ALLOW ? "allow" : "named");

	AUTO_FREE char *flag = xasprintf("pass %s, or ", option_name("allow-private-hosts"));

	return fail(
		err, ERROR_PRECONDITION,
		"refused %s: %s is a private address, and %s; %sadd the host to config private_allow",
		url->text, text, why_not_private(reach, url),
		option_is_offered("allow-private-hosts") ? flag : "");
}

bool reach_is_inside(const struct reach *reach, const struct url *url)
{
	struct address address;
	struct address_range range;

	if (host_is_loopback(url->host) || strlist_contains(&reach->allowed_hosts, url->host))
		return true;
	if (!address_parse(&address, url->host))
		return false;
	for (size_t i = 0; i < reach->allowed_ranges.count; i++)
		if (address_range_parse(&range, reach->allowed_ranges.items[i]) &&
		    address_range_contains(&range, &address))
			return true;
	return address_classify(&address) != ADDRESS_PUBLIC;
}
