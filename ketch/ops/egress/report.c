#include "ketch/ops/egress/report.h"

#include "base/alloc.h"
#include "ketch/log/console.h"
#include "ketch/secrets/secrets.h"

void route_report_release(struct route_report *report)
{
	exit_facts_release(&report->facts);
	exit_facts_release(&report->http_facts);
	error_release(&report->problem);
}

/* Whether the variables treat the two schemes differently. */
static bool has_two(const struct proxies *proxies)
{
	return proxies_main(proxies) && strcmp(proxies_main(proxies), proxies->for_http ?: "") != 0;
}

static const char *fix_for(const struct proxies *proxies)
{
	if (proxies->is_shut)
		return proxies->fix_if_shut;
	if (proxies->exit.missing_keys.count)
		return "ketch proxy setup";
	if (proxies->tor)
		return proxies->obstacle.kind ? "ketch proxy off" : "ketch tor up";
	return "check the proxy and its credentials, or choose another with: ketch proxy use NAME";
}

static bool verify(struct route_report *report, struct client *client)
{
	const struct proxies *proxies = &client->proxies;
	const char *chosen = proxies->tor ? NULL : proxies->exit.city;
	bool has_second = has_two(proxies) && proxies->for_http;

	exit_check(client, &report->facts);
	if (has_second)
		exit_probe(client, proxies->for_http, &report->http_facts);
	if (chosen && report->facts.city && !strcasestr(report->facts.city, chosen))
		console_warn("the exit %s comes out in %s", proxies->exit.name, report->facts.city);
	return exit_facts_check(&report->facts, proxies, &report->problem) &&
	       (!has_second || exit_facts_check(&report->http_facts, proxies, &report->problem));
}

void route_report_make(struct route_report *report, struct client *client, bool verifies)
{
	report->is_verified = verifies && proxies_main(&client->proxies);
	if (report->is_verified ? verify(report, client)
				: proxies_check_route(&client->proxies, &report->problem))
		return;
	report->problem.kind = ERROR_PRECONDITION;
	secrets_redact_string(&report->problem.message);
	report->fix = fix_for(&client->proxies);
}

char *proxy_shown(const struct proxies *proxies, const char *proxy)
{
	return proxies->exit.name ? proxy_without_credentials(proxy) : url_without_password(proxy);
}

static void put_proxy(json_object *status, const char *key, const struct proxies *proxies,
		      const char *proxy)
{
	AUTO_FREE char *shown = proxy_shown(proxies, proxy ?: "none");

	json_put_string(status, key, shown);
}

static const char *source_of(const struct client *client)
{
	const char *key = client->proxies.tor ? "tor" : "proxy";

	if (client->proxies.is_configured || config_string(client->config, "proxy"))
		return locks_file_of(&client->config->locks, key) ? "policy" : "config";
	return proxies_main(&client->proxies) ? "environment" : "none";
}

static void put_findings(json_object *status, const struct route_report *report,
			 const struct proxies *proxies)
{
	const struct exit_facts *facts = &report->facts;

	json_put_bool(status, "answers", facts->proxy_answers);
	if (has_two(proxies) && proxies->for_http)
		json_put_bool(status, "http_proxy_answers", report->http_facts.proxy_answers);
	if (!facts->ip)
		return;

	json_object *exit = json_put_object(status, "exit");

	json_put_string(exit, "ip", facts->ip);
	json_put_optional(exit, "city", facts->city);
	json_put_optional(exit, "country", facts->country);
	if (facts->protection)
		json_put_bool(exit, "protected", facts->protection == PROTECTION_PRESENT);
}

json_object *route_report_json(const struct route_report *report, const struct client *client)
{
	const struct proxies *proxies = &client->proxies;
	AUTO_FREE char *exceptions = strlist_join(&proxies->exceptions, ",");
	AUTO_FREE char *detail =
		xstrdup_optional(report->problem.message ?: report->facts.trouble.message);
	json_object *status = json_new_object();

	put_proxy(status, "proxy", proxies,
		  proxies_main(proxies) ?: config_string(client->config, "proxy"));
	if (has_two(proxies))
		put_proxy(status, "http_proxy", proxies, proxies->for_http);
	json_put_string(status, "source", source_of(client));
	json_put_optional(status, "no_proxy", exceptions);
	json_put_string(status, "egress",
			proxies->obstacle.kind	 ? "refused"
			: proxies->is_configured ? "locked"
						 : "open");
	json_put_string(status, "egress_lock", config_string(client->config, "egress_lock"));
	if (report->is_verified)
		put_findings(status, report, proxies);
	secrets_redact_string(&detail);
	json_put_optional(status, "detail", detail);
	json_put_bool(status, "enabled", proxies_main(proxies) != NULL);
	json_put_bool(status, "locked", config_number(client->config, "egress_lock"));
	json_put_optional(status, "location", proxies->exit.name);
	if (proxies->tor)
		json_put_bool(status, "tor", true);
	json_put(status, "missing_keys", json_new_strings(&proxies->exit.missing_keys));
	json_put_bool(status, "usable", !report->problem.kind);
	json_put(status, "next_actions",
		 report->fix ? json_new_list_of(report->fix) : json_new_array());
	return status;
}
