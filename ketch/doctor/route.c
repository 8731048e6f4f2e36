#include "ketch/doctor/checks.h"
#include "ketch/ops/egress/report.h"
#include "ketch/ops/egress/searxng.h"
#include "ketch/ops/egress/tor.h"
#include "ketch/policy/instance.h"

static void describe_exit(struct check *check, const char *proxy, const struct exit_facts *facts)
{
	const char *place = facts->city ?: facts->country;

	if (facts->ip)
		check_set(check, HEALTH_OK, NULL, "%s comes out at %s%s%s", proxy, facts->ip,
			  place ? ", in " : "", place ?: "");
	else
		check_set(check, HEALTH_OK, NULL, "%s answers%s%s", proxy,
			  facts->trouble.kind ? "; " : "", facts->trouble.message ?: "");
}

static void check_proxy_route(struct check *check)
{
	struct client *client = check->checkup->client;
	const struct proxies *proxies = &client->proxies;
	AUTO_FREE char *proxy = proxy_shown(proxies, proxies_main(proxies) ?: "");
	AUTO(route_report) struct route_report report = { 0 };

	route_report_make(&report, client, !check->checkup->is_quick);
	/* A machine may be meant to read only its own network. */
	check->is_required = !proxies->is_shut;
	if (report.problem.kind)
		check_set(check,
			  proxies->obstacle.kind || report.facts.proxy_answers
				  ? HEALTH_MISCONFIGURED
				  : HEALTH_UNREACHABLE,
			  report.fix, "%s", report.problem.message);
	else if (!*proxy)
		check_set(check, HEALTH_SKIPPED, "ketch config set proxy URL", "not configured");
	else if (!report.is_verified)
		check_presume(check, WITHOUT_QUICK, "not probed (--quick)");
	else
		describe_exit(check, proxy, &report.facts);
}

static void check_tor(struct check *check)
{
	struct client *client = check->checkup->client;
	bool is_theirs = client->proxies.tor == TOR_THEIRS;
	AUTO(tor_status) struct tor_status status = { 0 };

	if (is_theirs && check->checkup->is_quick) {
		check_presume(check, WITHOUT_QUICK, "not probed (--quick)");
		return;
	}
	tor_status_read(&status, client, is_theirs);
	check_set(check, status.state == DAEMON_RUNNING ? HEALTH_OK : HEALTH_UNREACHABLE,
		  tor_status_fix(&status, client), "%s", daemon_state_names[status.state]);
}

static void check_searxng(struct check *check)
{
	const struct checkup *checkup = check->checkup;
	AUTO(error) struct error err = { 0 };

	if (!instance_check(checkup->config, &checkup->client->proxies, &err))
		check_set(check, HEALTH_UNREACHABLE, "ketch searxng up", "%s", err.message);
	else if (checkup->is_quick)
		check_presume(check, WITHOUT_QUICK, "not probed (--quick)");
	else if (searxng_state(checkup->client) != DAEMON_RUNNING)
		check_set(check, HEALTH_UNREACHABLE, "ketch searxng up", "it does not answer");
	else
		check_set(check, HEALTH_OK, NULL, "running");
}

/* Without a client, the row for fetch settings says what is wrong. */
static void add(struct checkup *checkup, struct check check)
{
	check.is_route = true;
	if (!checkup->client) {
		check.run = NULL;
		check_skip_for_lack_of_client(&check);
	}
	checkup_add(checkup, check);
}

void checks_add_route(struct checkup *checkup)
{
	add(checkup, (struct check){ "proxy", "route", check_proxy_route });
	if (config_number(checkup->config, "tor"))
		add(checkup, (struct check){ "tor", "service", check_tor, .is_required = true });
	if (config_number(checkup->config, "searxng_local"))
		add(checkup, (struct check){ "searxng", "service", check_searxng });
}
