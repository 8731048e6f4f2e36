#include "base/alloc.h"
#include "base/clock.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/help.h"
#include "ketch/cli/output.h"
#include "ketch/loop/task.h"
#include "ketch/ops/net/hop.h"
#include "ketch/secrets/secrets.h"

/* A name that cannot exist, so the proxy has to answer for itself. */
#define PROBE_URL "http://proxy-check.invalid/"
#define PROBE_MS (5 * SECOND_MS)

static bool probe(struct client *client, const char *proxy, struct error *err)
{
	struct allowance allowance = allowance_start(client->config, PROBE_MS);
	AUTO(fetch_reply) struct fetch_reply reply = { 0 };
	AUTO(url) struct url url = { 0 };
	struct hop_request request = {
		&web_fetcher,	     PURPOSE_PROBE,	     &url, "GET", .proxy = proxy,
		.to_endpoint = true, .allowance = &allowance
	};

	if (!url_parse(&url, PROBE_URL, err))
		return false;
	if (!hop_fetch(client, &request, &reply, err))
		return reply.outcome == FETCH_PROXY_CANNOT_REACH ||
		       reply.outcome == FETCH_PROXY_DECLINES;
	return (reply.status != 407 && reply.status != 401) ||
	       fail(err, ERROR_UPSTREAM, "it does not accept the credentials (HTTP %d)",
		    (int)reply.status);
}

static void put_proxy(json_object *status, const char *key, const char *proxy)
{
	AUTO_FREE char *shown = url_without_password(proxy ?: "none");

	json_put_string(status, key, shown);
}

static const char *source_of(const struct client *client, const char *proxy)
{
	if (config_string(client->config, "proxy"))
		return locks_file_of(&client->config->locks, "proxy") ? "policy" : "config";
	return proxy ? "environment" : "none";
}

static bool status(struct invocation *invocation, struct error *err)
{
	AUTO(client) struct client client = { 0 };
	AUTO(error) struct error silence = { 0 }, other_silence = { 0 };

	if (!client_open_for_providers(&client, &invocation->config, err))
		return false;

	const struct proxies *proxies = &client.proxies;
	const char *proxy = proxies->for_https ?: proxies->for_http;
	AUTO_FREE char *exceptions = strlist_join(&proxies->exceptions, ",");
	bool answers = proxy && probe(&client, proxy, &silence);
	bool has_other = proxy && strcmp(proxy, proxies->for_http ?: "") != 0;
	bool other_answers =
		has_other && proxies->for_http && probe(&client, proxies->for_http, &other_silence);

	if (!task_check(err))
		return false;

	json_object *facts = json_new_object();

	put_proxy(facts, "proxy", proxy ?: config_string(client.config, "proxy"));
	if (has_other)
		put_proxy(facts, "http_proxy", proxies->for_http);
	json_put_string(facts, "source", source_of(&client, proxy));
	json_put_optional(facts, "no_proxy", exceptions);
	json_put_string(facts, "egress",
			proxies->is_shut	 ? "refused"
			: proxies->is_configured ? "locked"
						 : "open");
	json_put_string(facts, "egress_lock", config_string(client.config, "egress_lock"));
	if (proxy)
		json_put_bool(facts, "answers", answers);
	if (has_other && proxies->for_http)
		json_put_bool(facts, "http_proxy_answers", other_answers);
	secrets_redact_string(&silence.message);
	json_put_optional(facts, "detail", answers ? NULL : silence.message);
	return output_facts(facts, invocation->json, err);
}

static const struct command status_command = {
	.name = "status",
	.summary = "Show the proxy in force, and whether it answers",
	.examples = EXAMPLES("ketch proxy status"),
	.run = status,
};

const struct command proxy_command = {
	.name = "proxy",
	.summary = "Check the proxy",
	.examples = EXAMPLES("ketch proxy status"),
	.subcommands = SUBCOMMANDS(&status_command),
	.without_config = true,
	.run = help_print,
};
