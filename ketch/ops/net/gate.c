#include "ketch/ops/net/gate.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/quantity.h"
#include "ketch/policy/instance.h"
#include "ketch/secrets/guard.h"

static int64_t requests_made;

/* When the requests were made that still count, from `first` on. Kept only for a window. */
static struct {
	int64_t *times_ms;
	size_t first, count, capacity;
} recent;

static bool check_keys(const struct client *client, const struct hop_request *request,
		       struct error *err)
{
	const struct url *url = request->url;

	if (!guard_finds_key(span_of(request->query), NULL) &&
	    !guard_finds_key(span_of(url->text), request->own_key) &&
	    !guard_finds_key(buf_span(&request->body), request->own_key) &&
	    (request->to_endpoint || !guard_finds_key(span_of(url->credentials), NULL)))
		return true;

	AUTO_FREE char *shown = guard_show_url(url, request->own_key);

	return fail(
		err, ERROR_PRECONDITION,
		"refused %s: the request holds one of your configured keys (secret guard); take the key out of the %s",
		shown, request->query ? "query" : "URL");
}

bool gate_allows_backend(const struct config *config, const char *id)
{
	return !config_value(config, "allow_backends") ||
	       config_lists(config, "allow_backends", id);
}

bool gate_check_backend(const struct config *config, const char *id, struct error *err)
{
	return gate_allows_backend(config, id) ||
	       fail(err, ERROR_PRECONDITION, "refused %s: config allow_backends does not list it",
		    id);
}

static bool check_backend(const struct client *client, const struct hop_request *request,
			  struct error *err)
{
	return !request->backend || gate_check_backend(client->config, request->backend, err);
}

static bool check_denied(const struct client *client, const struct hop_request *request,
			 struct error *err)
{
	return domains_check_denied(&client->domains, request->url, err);
}

static bool check_allowed(const struct client *client, const struct hop_request *request,
			  struct error *err)
{
	return request->to_endpoint || domains_check_allowed(&client->domains, request->url, err);
}

struct reach gate_reach(const struct client *client, const struct hop_request *request)
{
	struct reach reach = client->reach;

	reach.mode = request->to_instance ? PRIVATE_ALLOW : reach.mode;
	return reach;
}

bool gate_judge_address(const struct client *client, const struct hop_request *request,
			const char *address, struct error *err)
{
	struct reach reach = gate_reach(client, request);

	return reach_check(&reach, request->url, address, err);
}

static bool check_address(const struct client *client, const struct hop_request *request,
			  struct error *err)
{
	return gate_judge_address(client, request, NULL, err);
}

static bool check_egress(const struct client *client, const struct hop_request *request,
			 struct error *err)
{
	return !client->proxies.is_shut ||
	       proxies_check_egress(&client->proxies, &client->reach, request->url, err);
}

static bool check_route(const struct client *client, const struct hop_request *request,
			struct error *err)
{
	return proxies_check_egress(&client->proxies, &client->reach, request->url, err);
}

static bool check_instance(const struct client *client, const struct hop_request *request,
			   struct error *err)
{
	return request->asks_for_health || !instance_is_at(client->config, request->url) ||
	       instance_check(client->config, &client->proxies, err);
}

static bool check_onion(const struct client *client, const struct hop_request *request,
			struct error *err)
{
	return proxies_check_onion(&client->proxies, &client->reach, request->url, err);
}

static bool policy_omits(const struct client *client, const char *list, const char *item)
{
	const struct locks *locks = &client->config->locks;

	return locks_value_of(locks, list) && !locks_list(locks, list, item);
}

static bool policy_omits_backend(const struct client *client, const struct hop_request *request)
{
	return policy_omits(client, "allow_backends", request->backend);
}

static bool policy_omits_domain(const struct client *client, const struct hop_request *request)
{
	return policy_omits(client, "allow_domains", request->url->host);
}

static bool policy_denies_domain(const struct client *client, const struct hop_request *request)
{
	return locks_list(&client->config->locks, "deny_domains", request->url->host);
}

static bool policy_refuses_address(const struct client *client, const struct hop_request *request)
{
	return reach_policy_refuses(&client->reach, request->url, NULL);
}

static bool policy_locks_egress(const struct client *client, const struct hop_request *request)
{
	return locks_keep_on(&client->config->locks, "egress_lock");
}

/* The guard comes first, since the others quote the URL. */
static const struct rule {
	const char *name;
	bool (*admits)(const struct client *client, const struct hop_request *request,
		       struct error *err);
	/* Of a refused request: false if only the user's stricter value refuses it. */
	bool (*policy_refuses)(const struct client *client, const struct hop_request *request);
} rules[] = {
	{ "secret_guard", check_keys },
	{ "allow_backends", check_backend, policy_omits_backend },
	{ "deny_domains", check_denied, policy_denies_domain },
	{ "allow_domains", check_allowed, policy_omits_domain },
	{ "private_hosts", check_address, policy_refuses_address },
	{ "egress_lock", check_egress, policy_locks_egress },
	{ "onion", check_onion },
	{ "route", check_route },
	{ "searxng_local", check_instance },
};

const char *gate_policy_behind(const struct client *client, const struct hop_request *request,
			       const char *rule)
{
	FOR_EACH(each, rules)
		if (strcmp(each->name, rule) == 0 && each->policy_refuses &&
		    each->policy_refuses(client, request))
			return locks_file_of(&client->config->locks, rule);
	return NULL;
}

bool gate_judge(const struct client *client, const struct hop_request *request, const char **rule,
		struct error *err)
{
	const char *list = request->to_endpoint ? "allow_backends" : "allow_domains";

	FOR_EACH(each, rules)
		if (!each->admits(client, request, err)) {
			const char *policy = gate_policy_behind(client, request, each->name);

			*rule = each->name;
			if (policy)
				error_set(err, err->kind, "%s (locked by the policy %s)",
					  err->message, policy);
			return false;
		}
	*rule = config_value(client->config, list) ? list : "default";
	return true;
}

bool gate_check(const struct client *client, const struct hop_request *request, struct error *err)
{
	const char *rule;

	if (gate_judge(client, request, &rule, err))
		return true;
	audit_refusal(request->purpose, request->url, rule);
	return false;
}

static bool spend_within(int64_t budget, int64_t window_ms, const struct url *url,
			 struct error *err)
{
	int64_t now_ms = monotonic_ms();

	while (recent.first < recent.count && now_ms - recent.times_ms[recent.first] >= window_ms)
		recent.first++;
	if (recent.first > recent.count / 2) {
		recent.count -= recent.first;
		memmove(recent.times_ms, recent.times_ms + TAKE(recent.first),
			recent.count * sizeof(*recent.times_ms));
	}
	if ((int64_t)(recent.count - recent.first) >= budget) {
		int64_t left_ms =
			window_ms - (now_ms - recent.times_ms[recent.count - (size_t)budget]);
		AUTO_FREE char *window = duration_text(window_ms);

		return fail_widely(
			err, EXTENT_RUN, ERROR_PRECONDITION,
			"refused %s: all %" PRId64
			" requests of config request_budget were made in the last %s; try again in %" PRId64
			"s",
			url->text, budget, window, (left_ms - 1) / SECOND_MS + 1);
	}
	recent.times_ms = xgrow(recent.times_ms, &recent.capacity, recent.count, sizeof(now_ms));
	recent.times_ms[recent.count++] = now_ms;
	requests_made++;
	return true;
}

bool gate_spend(const struct config *config, const struct url *url, struct error *err)
{
	int64_t budget = config_number(config, "request_budget");
	int64_t window_ms = config_number(config, "request_budget_window");

	if (budget && window_ms)
		return spend_within(budget, window_ms, url, err);
	if (budget && requests_made >= budget)
		return fail_widely(
			err, EXTENT_RUN, ERROR_PRECONDITION,
			"refused %s: this run has made all %" PRId64
			" requests of config request_budget; cached pages can still be read, and a new run has a new budget",
			url->text, budget);
	requests_made++;
	return true;
}
