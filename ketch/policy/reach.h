/* The private-address rule: which class of address each host may turn out to have. */
#pragma once

#include "base/address.h"
#include "base/strset.h"
#include "base/url.h"
#include "ketch/config/config.h"

/* Config private_hosts. */
enum private_hosts { PRIVATE_NAMED, PRIVATE_DENY, PRIVATE_ALLOW };

struct reach {
	enum private_hosts mode;
	struct strlist allowed_hosts, allowed_ranges; /* config private_allow */
	bool is_locked;				      /* the mode is, by a policy */
	enum private_hosts locked_mode;		      /* the loosest that the policy permits */
	struct strset named;			      /* places that the caller asked for */
	struct strset public_hosts;		      /* seen at a public address */
};

void reach_init(struct reach *reach, const struct config *config);
void reach_release(struct reach *reach);

/* Notes that the caller named this host and port. */
void reach_trust(struct reach *reach, const struct url *url);

/* Notes where a host answered. A name that was public once cannot turn private by rebinding. */
void reach_learn(struct reach *reach, const struct url *url, const char *address);

/* The most trusted class that a request may connect to, besides allowed_ranges. */
enum address_class reach_of(const struct reach *reach, const struct url *url);

/*
 * Judges the address at which the URL's host was found or, given NULL, what the host shows by
 * itself. Fails with ERROR_PRECONDITION, and names the setting that would permit it.
 */
MUST_CHECK bool reach_check(const struct reach *reach, const struct url *url, const char *address,
			    struct error *err);

/* Whether a policy would refuse the address even if the user had chosen no stricter mode. */
bool reach_policy_refuses(const struct reach *reach, const struct url *url, const char *address);

/* True for localhost, for an address that is not public, and for an entry of config private_allow.
 */
bool reach_is_inside(const struct reach *reach, const struct url *url);
