/* The operator's rules for a request that is yet to be made, in the order in which they apply. */
#pragma once

#include "ketch/ops/net/hop.h"

/* Sets *rule to the setting that decides, and fails if that refuses: with ERROR_PRECONDITION, but
 * as ketch/policy/proxy.h says for a route. */
MUST_CHECK bool gate_judge(const struct client *client, const struct hop_request *request,
			   const char **rule, struct error *err);

/* The same, and a refusal goes into the audit log. */
MUST_CHECK bool gate_check(const struct client *client, const struct hop_request *request,
			   struct error *err);

/* The policy that makes `rule` refuse the request. NULL if the refusal is the user's own choice. */
const char *gate_policy_behind(const struct client *client, const struct hop_request *request,
			       const char *rule);

/* The address rule alone, for the address that the host turned out to have. */
MUST_CHECK bool gate_judge_address(const struct client *client, const struct hop_request *request,
				   const char *address, struct error *err);

/* A view of the client's sets, which other tasks change, so it must not outlive a wait. */
struct reach gate_reach(const struct client *client, const struct hop_request *request);

bool gate_allows_backend(const struct config *config, const char *id);
MUST_CHECK bool gate_check_backend(const struct config *config, const char *id, struct error *err);

/* Counts a request against config request_budget, which holds for the whole process. */
MUST_CHECK bool gate_spend(const struct config *config, const struct url *url, struct error *err);
