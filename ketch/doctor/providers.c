#include "base/alloc.h"
#include "base/clock.h"
#include "ketch/doctor/checks.h"
#include "ketch/ops/api/api_route.h"
#include "ketch/ops/net/gate.h"
#include "ketch/ops/person/browsers.h"
#include "ketch/ops/search/provider_order.h"
#include "ketch/policy/instance.h"

#define PROBE_MS (3 * SECOND_MS)
#define SLOW_PROBE_MS (10 * SECOND_MS)

static const struct {
	const char *name, *setting;
} surfaces[] = {
	[PROVIDES_SEARCH] = { "search", "backend" },  [PROVIDES_CODE] = { "code", "code_backend" },
	[PROVIDES_DOCS] = { "docs", "docs_backend" }, [PROVIDES_PAPERS] = { "arxiv" },
	[PROVIDES_REPOSITORIES] = { "github" },
};

static void judge_failure(struct check *check, const struct api_call *call,
			  const struct answer *answer, const struct error *err)
{
	const struct provider *provider = call->provider;
	AUTO_FREE char *key_setting = provider_key_setting(provider),
		       *url_setting = provider_url_setting(provider);
	AUTO_FREE char *set_key = xasprintf("ketch config set %s KEY", key_setting);
	AUTO_FREE char *set_url = xasprintf(
		"check that the server is up and set as the detail says, or run: ketch config set %s URL",
		url_setting);
	bool is_own =
		provider->self_hosted || config_is_chosen(check->checkup->config, url_setting);
	int verdict = answer->verdict;

	if (answer->met_gateway)
		check_set(check, HEALTH_MISCONFIGURED, "ketch config set http_headers JSON", "%s",
			  err->message);
	else if (verdict == 429 && !provider->self_hosted)
		check_set(check, HEALTH_OK, NULL, "%s", err->message);
	else if (verdict >= 401 && verdict <= 403 && provider->key_need != KEY_NONE)
		check_set(check,
			  api_has_key(check->checkup->config, call) ? HEALTH_MISCONFIGURED
								    : HEALTH_NO_KEY,
			  set_key, "%s", err->message);
	else if (err->kind == ERROR_PRECONDITION || (is_own && verdict && verdict < 500))
		check_set(check, HEALTH_MISCONFIGURED, set_url, "%s", err->message);
	else
		check_set(check, HEALTH_UNREACHABLE,
			  is_own ? set_url
				 : "check the network and the proxy variables, or try again later",
			  "%s", err->message);
}

/* What a probe would learn from the operator's rules, and --quick would otherwise miss. */
static bool passes_gate(struct client *client, const struct provider *provider, const char **rule,
			struct error *err)
{
	AUTO(route) struct route route = { 0 };

	if (!route_open(&route, client, provider, NULL, err))
		return false;

	struct hop_request request = { .url = &route.endpoint,
				       .to_endpoint = true,
				       .to_instance = route.is_instance };

	if (gate_judge(client, &request, rule, err))
		return true;
	audit_refusal(PURPOSE_PROBE, &route.endpoint, *rule);
	return false;
}

static void note_refusal(struct check *check, const char *rule, const struct error *err)
{
	AUTO_FREE char *fix =
		xasprintf("have config %s changed, or do without %s", rule, check->backend);

	/* One row tells of the route, and not each that depends on it. */
	if (span_is_among(span_of(rule), "route searxng_local")) {
		check_set(check, HEALTH_UNREACHABLE, "mend the rows for the proxy and its services",
			  "%s", err->message);
		check->is_spare = !check->is_required;
		return;
	}
	check_set(check, HEALTH_MISCONFIGURED, fix, "%s", err->message);
}

/* To leave a whole kind out is a choice. To leave out only the one in use is a mistake. */
static void note_not_allowed(struct check *check, const struct provider *provider)
{
	const char *setting = surfaces[provider->kind].setting;
	const struct provider *const *other = providers;

	while (*other && ((*other)->kind != provider->kind ||
			  !gate_allows_backend(check->checkup->config, (*other)->id)))
		other++;

	AUTO_FREE char *fix = check->is_selected && *other && setting
				      ? xasprintf("ketch config set %s %s", setting, (*other)->id)
				      : NULL;

	check_set(check,
		  fix || (check->is_selected && check->is_required) ? HEALTH_MISCONFIGURED
								    : HEALTH_SKIPPED,
		  fix ?: "add it to config allow_backends", "not in allow_backends");
}

/* A server that asks other engines may answer without some of them. */
static void note_warnings(struct check *check, const struct answer *answer)
{
	const struct provider *provider = check->subject;
	const char *warning = warnings_last(&answer->warnings, WARN_PARTIAL_RESULTS);

	check->is_impaired = warning && provider->self_hosted;
	if (check->is_impaired)
		check_set(check, HEALTH_OK, NULL, "%s", warning);
}

static int64_t probe_ms(const struct checkup *checkup, const struct provider *provider)
{
	int64_t usual_ms = provider->is_slow ? SLOW_PROBE_MS : PROBE_MS;

	return checkup->client
		       ? MAX(usual_ms, provider_least_ms(checkup->config, &checkup->client->proxies,
							 provider))
		       : usual_ms;
}

/* Nothing is opened, and nobody is asked. */
static void judge_engine(struct check *check)
{
	const struct provider *provider = check->subject;
	AUTO(error) struct error err = { 0 };
	struct browsers browsers;

	if (browsers_find(check->checkup->client, &browsers, &err))
		check_set(check, HEALTH_OK, NULL, "could run in the %s%s; not searched",
			  browsers.has_extension ? "extension" : "window",
			  provider->needs_approval ? ", if the person approves" : "");
	else
		check_set(check, check->is_required ? HEALTH_MISCONFIGURED : HEALTH_SKIPPED,
			  browsers_are_on(check->checkup->config)
				  ? "mend the row window, or the row extension"
				  : "ketch config set visible_browser window",
			  "%s", err.message);
}

static void probe(struct check *check)
{
	const struct provider *provider = check->subject;
	const struct checkup *checkup = check->checkup;
	struct api_call call = { provider,
				 check->is_selected || config_lists(checkup->config, "search_order",
								    provider->id),
				 .timeout_ms = probe_ms(checkup, provider) };
	AUTO_FREE char *key_setting = provider_key_setting(provider),
		       *url_setting = provider_url_setting(provider);
	AUTO_FREE char *set_key = xasprintf("ketch config set %s KEY", key_setting),
		       *set_url = xasprintf("ketch config set %s URL", url_setting);
	AUTO(answer) struct answer answer = { 0 };
	AUTO(error) struct error err = { 0 };
	const char *rule = url_setting;
	bool is_on = !provider->needs_browser || browsers_are_on(checkup->config);

	if (!checkup->client)
		check_skip_for_lack_of_client(check);
	else if (!gate_allows_backend(checkup->config, provider->id))
		note_not_allowed(check, provider);
	else if (api_lacks_key(checkup->config, &call))
		check_set(check, HEALTH_NO_KEY, set_key, "%s is not set", key_setting);
	else if (!config_string(checkup->config, url_setting))
		check_set(check, HEALTH_MISCONFIGURED, set_url, "%s is not set", url_setting);
	else if (is_on && !api_check(checkup->client, &call, &err))
		check_set(check, HEALTH_MISCONFIGURED, set_url, "%s", err.message);
	else if (is_on && !passes_gate(checkup->client, provider, &rule, &err))
		note_refusal(check, rule, &err);
	else if (provider->needs_browser)
		judge_engine(check);
	else if (checkup->is_quick)
		check_presume(check, WITHOUT_QUICK, "not probed (--quick)");
	else if (!api_probe(checkup->client, &call, &answer, &err))
		judge_failure(check, &call, &answer, &err);
	else if (answer.plan == PROBE_TOO_COSTLY)
		check_presume(check, set_key,
			      "works without a key, but a probe would spend that quota");
	else if (answer.plan == PROBE_WITHOUT_KEY_CHECK && api_has_key(checkup->config, &call))
		check_set(check, HEALTH_OK, NULL, "reachable; only a search would check the key");
	else
		note_warnings(check, &answer);
}

static bool has_configured_key(const struct config *config, const struct provider *provider)
{
	AUTO_FREE char *setting = provider_key_setting(provider);
	AUTO(strlist)
	struct strlist keys = provider->key_need == KEY_NONE ? (struct strlist){ 0 }
							     : config_keys(config, setting);

	return keys.count > 0;
}

/* What the operator never chose does not block. */
static void add_provider(struct checkup *checkup, const struct provider *provider)
{
	const struct config *config = checkup->config;
	const char *setting = surfaces[provider->kind].setting;
	AUTO_FREE char *url_setting = provider_url_setting(provider);
	struct check check = { surfaces[provider->kind].name, provider->id, probe, provider,
			       .is_provider = true };
	bool is_set_up = has_configured_key(config, provider) ||
			 (provider->self_hosted && config_is_chosen(config, url_setting));

	check.is_selected = !setting || strcmp(config_string(config, setting), provider->id) == 0;
	check.is_required = (setting && check.is_selected && config_is_chosen(config, setting)) ||
			    (is_set_up && (provider->kind == PROVIDES_SEARCH ||
					   provider->kind == PROVIDES_DOCS));
	check.is_spare = !check.is_selected && !check.is_required;
	checkup_add(checkup, check);
}

static void add_unknown_backend(struct checkup *checkup, const char *surface, const char *setting)
{
	AUTO(error) struct error err = { 0 };
	AUTO_FREE char *fix = xasprintf("ketch config unset %s", setting);

	if (config_check(checkup->config, setting, &err))
		return;

	struct check check = { surface, config_string(checkup->config, setting),
			       .is_provider = true, .is_selected = true, .is_required = true };

	check_set(&check, HEALTH_MISCONFIGURED, fix, "%s", err.message);
	checkup_add(checkup, check);
}

static bool uses_chain(const struct checkup *checkup)
{
	return strcmp(config_string(checkup->config, "backend"), "auto") == 0;
}

void checks_add_providers(struct checkup *checkup)
{
	if (uses_chain(checkup))
		checkup_add(checkup, (struct check){ "search", "auto", .is_provider = true,
						     .is_selected = true, .is_required = true });
	for (size_t kind = 0; kind < LENGTH(surfaces); kind++) {
		if (surfaces[kind].setting)
			add_unknown_backend(checkup, surfaces[kind].name, surfaces[kind].setting);
		for (const struct provider *const *provider = providers; *provider; provider++)
			if ((*provider)->kind == kind)
				add_provider(checkup, *provider);
	}

	const char *docs = config_string(checkup->config, "docs_backend");

	if (span_is_among(span_of(docs), LOCAL_BACKEND " " SEARCH_DOCS_BACKEND))
		checkup_add(checkup, (struct check){ "docs", docs, .is_provider = true,
						     .is_selected = true });
}

void checks_judge_chain(struct checkup *checkup)
{
	AUTO(provider_order) struct provider_order order = { 0 };
	AUTO(strlist) struct strlist members = { 0 }, healthy = { 0 };
	struct check *check = &checkup->checks[0];

	if (!uses_chain(checkup))
		return;
	provider_order_add_chain(&order, checkup->config);
	for (size_t i = 0; i < order.count; i++) {
		strlist_add(&members, order.calls[i].provider->id);
		for (const struct check *member = checkup->checks;
		     member < checkup->checks + checkup->count; member++)
			if (member->subject == order.calls[i].provider &&
			    (member->health == HEALTH_OK ||
			     (checkup->is_quick && member->is_presumed)))
				strlist_add(&healthy, member->backend);
	}

	AUTO_FREE char *chain = strlist_join(&members, " → ");

	check->is_presumed = checkup->is_quick && healthy.count;
	if (!members.count)
		check_set(
			check, HEALTH_MISCONFIGURED,
			"name a search provider in config allow_backends and search_order, and set its key or URL",
			"no provider is both allowed and set up");
	else if (check->is_presumed)
		check_set(check, HEALTH_SKIPPED, WITHOUT_QUICK, "not probed (--quick): %s", chain);
	else if (checkup->is_quick)
		check_set(check, HEALTH_MISCONFIGURED, "mend the rows of its providers",
			  "none can be asked: %s", chain);
	else if (healthy.count)
		check_set(check, HEALTH_OK, NULL, "%s answers first; %zu of %zu healthy: %s",
			  healthy.items[0], healthy.count, members.count, chain);
	else
		check_set(
			check, HEALTH_UNREACHABLE,
			"check the network and the proxy variables, or run: ketch config set searxng_url URL",
			"0 of %zu healthy: %s", members.count, chain);
}
