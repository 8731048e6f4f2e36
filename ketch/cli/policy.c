#include "base/alloc.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/help.h"
#include "ketch/cli/output.h"
#include "ketch/ops/net/gate.h"
#include "ketch/ops/output/options.h"
#include "ketch/secrets/guard.h"
#include "ketch/secrets/secrets.h"

static char *reason_to_allow(const struct client *client, const struct url *url, const char *proxy)
{
	const char *entry = domains_find(&client->domains.allowed, url->host);

	return xasprintf("%s%s%s%s", entry ? "config allow_domains lists " : "no rule refuses it",
			 entry ?: "", proxy ? "" : "; its address is judged when it is known",
			 client->politeness.robots >= ROBOTS_ALWAYS
				 ? "; robots.txt may still forbid it"
				 : "");
}

static bool check(struct invocation *invocation, struct error *err)
{
	AUTO(client) struct client client = { 0 };
	AUTO(url) struct url url = { 0 };
	AUTO(error) struct error refusal = { 0 };
	const char *given = invocation->args.items[0], *rule;

	if (!client_open(&client, &invocation->config, err) ||
	    !client_locate(&client, given, &url, NULL, err))
		return false;
	client_trust_host_of(&client, given);

	struct hop_request request = { .url = &url };
	bool is_allowed = gate_judge(&client, &request, &rule, &refusal);
	const char *proxy = proxy_for(&client.proxies, &client.reach, &url);
	AUTO_FREE char *shown = guard_show_url(&url, NULL);
	AUTO_FREE char *reason =
		is_allowed ? reason_to_allow(&client, &url, proxy) : xstrdup(refusal.message);
	json_object *verdict = json_new_object();

	secrets_redact_string(&reason);
	json_put_string(verdict, "url", shown);
	json_put_string(verdict, "decision", is_allowed ? "allowed" : "refused");
	json_put_string(verdict, "rule", rule);
	json_put_string(verdict, "reason", reason);
	json_put_optional(verdict, "route", !is_allowed ? NULL : proxy ? "proxy" : "direct");
	json_put_optional(verdict, "policy",
			  is_allowed ? locks_file_of(&invocation->config.locks, rule)
				     : gate_policy_behind(&client, &request, rule));
	invocation->error_is_printed = true;
	return output_facts(verdict, invocation->json, err) &&
	       (is_allowed || fail_as(err, &refusal));
}

static const struct command check_command = {
	.name = "check",
	.args_usage = "URL",
	.summary = "Say whether a URL would be fetched, and by which rule",
	.details = "Nothing is fetched or looked up. A refusal exits 5.\n",
	.examples = EXAMPLES("ketch policy check https://example.com/a"),
	.options = private_host_options,
	.min_args = 1,
	.max_args = 1,
	.run = check,
};

const struct command policy_command = {
	.name = "policy",
	.summary = "Explain the rules for requests",
	.examples = EXAMPLES("ketch policy check https://example.com/a"),
	.subcommands = SUBCOMMANDS(&check_command),
	.without_config = true,
	.run = help_print,
};
