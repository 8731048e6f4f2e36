#include "ketch/ops/egress/tor.h"

#include "base/alloc.h"
#include "ketch/common/program.h"
#include "ketch/config/writing.h"
#include "ketch/daemons/keeper.h"
#include "ketch/log/console.h"
#include "ketch/loop/task.h"
#include "ketch/ops/egress/torrc.h"

#define BOOTSTRAP_MS (120 * SECOND_MS)
#define INSTALL "apt install tor"

bool tor_client_open(struct client *client, const struct config *config, struct error *err)
{
	if (!client_open_for_providers(client, config, err))
		return false;
	proxies_release(&client->proxies);
	return proxies_load_for_tor(&client->proxies, config, err);
}

static bool launch(const struct client *client, struct error *err)
{
	const char *name = config_string(client->config, "tor_program");
	struct daemon_route route = proxies_tor_route(&client->proxies);
	AUTO_FREE char *program = program_find(name);
	AUTO(strlist) struct strlist command = { 0 };
	AUTO(keeper_request)
	struct keeper_request request = { .settings_name = xstrdup("torrc"),
					  .listens_freely = true };

	if (!program)
		return fail(err, ERROR_PRECONDITION,
			    "the program %s was not found; run: " INSTALL
			    ", or set config tor_program",
			    name);
	strlist_add(&command, program);
	keeper_add_command(&request, &command);
	/* An empty file, in place of the system's defaults. */
	strlist_add_split(&request.argv, SPAN("--defaults-torrc /dev/null -f"), ' ');
	strlist_add_owned(&request.argv, daemon_path(&tor_daemon, request.settings_name));
	torrc_add(&request.settings, route);
	return keeper_start(&tor_daemon, client->config, route, &request, err);
}

static bool is_ready(void *unused)
{
	struct tor_news news;

	if (!tor_control_ask(&news))
		return false;
	console_progress("Tor is connecting: %d%%", news.bootstrap);
	return news.bootstrap == TOR_READY;
}

bool tor_start(const struct client *client, int64_t deadline_ms, bool *was_started,
	       struct error *err)
{
	const struct proxies *proxies = &client->proxies;

	if (proxies->obstacle.kind)
		return fail_as(err, &proxies->obstacle);

	AUTO_CLOSE int lock = keeper_lock(&tor_daemon, err);

	if (lock < 0)
		return false;
	*was_started = daemon_state(&tor_daemon, proxies_tor_route(proxies)) != DAEMON_RUNNING;
	if (*was_started && !launch(client, err))
		return false;

	bool has_answered = keeper_await(&tor_daemon, is_ready, NULL,
					 deadline_ms ?: monotonic_ms() + BOOTSTRAP_MS, err);

	console_clear_progress();
	if (!has_answered && *was_started && err->kind == ERROR_CANCELLED)
		keeper_abandon(&tor_daemon);
	return has_answered;
}

static enum daemon_state state_of_ours(struct tor_status *status, const struct client *client)
{
	enum daemon_state state = daemon_state(&tor_daemon, proxies_tor_route(&client->proxies));
	AUTO_FREE char *program = program_find(config_string(client->config, "tor_program"));

	if (state != DAEMON_RUNNING && state != DAEMON_STALE)
		return program ? state : DAEMON_NOT_INSTALLED;
	status->has_news = tor_control_ask(&status->news);
	return state == DAEMON_RUNNING && status->news.bootstrap < TOR_READY ? DAEMON_STARTING
									     : state;
}

void tor_status_read(struct tor_status *status, struct client *client, bool checks_exit)
{
	const struct proxies *proxies = &client->proxies;

	if (proxies->tor == TOR_OURS) {
		status->state = state_of_ours(status, client);
		if (status->state == DAEMON_RUNNING && checks_exit)
			exit_check(client, &status->facts);
		return;
	}
	/* Of another's Tor, all that can be known is what comes through it. */
	if (checks_exit)
		exit_check(client, &status->facts);
	status->state = status->facts.proxy_answers ? DAEMON_RUNNING : DAEMON_STOPPED;
}

const char *tor_status_fix(const struct tor_status *status, const struct client *client)
{
	if (client->proxies.exit.missing_keys.count)
		return "ketch proxy setup";
	if (client->proxies.obstacle.kind)
		return "ketch proxy off";
	if (status->state == DAEMON_NOT_INSTALLED)
		return INSTALL;
	if (status->state != DAEMON_RUNNING && client->proxies.tor == TOR_THEIRS)
		return "start the Tor that config tor_socks names";
	return status->state == DAEMON_RUNNING && config_number(client->config, "tor")
		       ? NULL
		       : "ketch tor up";
}

json_object *tor_status_json(const struct tor_status *status, const struct client *client)
{
	const struct proxies *proxies = &client->proxies;
	bool is_ours = proxies->tor == TOR_OURS;
	AUTO_FREE char *socks = url_without_password(proxies_main(proxies));
	AUTO_FREE char *upstream = is_ours ? daemon_egress(&tor_daemon) : NULL;
	AUTO_FREE char *log = is_ours ? daemon_path(&tor_daemon, KEEPER_LOG) : NULL;
	const char *fix = tor_status_fix(status, client);
	json_object *object = json_new_object();

	json_put_string(object, "state", daemon_state_names[status->state]);
	json_put_bool(object, "enabled", config_number(client->config, "tor"));
	json_put_bool(object, "managed", is_ours);
	json_put_string(object, "socks", socks);
	json_put_optional(object, "version", status->news.version);
	if (status->has_news)
		json_put_int(object, "bootstrap", status->news.bootstrap);
	if (upstream && strcmp(upstream, PROXY_DIRECT) != 0)
		json_put_string(object, "upstream", upstream);
	if (status->facts.protection)
		json_put_bool(object, "is_tor", status->facts.protection == PROTECTION_PRESENT);
	json_put_optional(object, "exit_ip", status->facts.ip);
	if (log && access(log, F_OK) == 0)
		json_put_string(object, "log", log);
	json_put(object, "next_actions", fix ? json_new_list_of(fix) : json_new_array());
	return object;
}

static bool judge_exit(const struct tor_status *status, const struct proxies *proxies,
		       struct error *err)
{
	const struct exit_facts *facts = &status->facts;

	if (!task_check(err))
		return false;
	if (status->state != DAEMON_RUNNING)
		return fail(err, ERROR_UPSTREAM, "Tor does not answer: %s",
			    facts->trouble.message ?: "it has stopped");
	if (facts->protection == PROTECTION_ABSENT)
		return exit_facts_check(facts, proxies, err);
	if (facts->trouble.kind)
		console_warn("%s", facts->trouble.message);
	return true;
}

bool tor_up(struct config *config, struct client *client, int64_t deadline_ms,
	    struct tor_status *status, struct error *err)
{
	bool is_ours = client->proxies.tor == TOR_OURS, was_started = false;
	AUTO(error) struct error ignored = { 0 };

	if (!config_check_write(config, "tor", "on", err) ||
	    !(is_ours ? tor_start(client, deadline_ms, &was_started, err)
		      : proxies_check_route(&client->proxies, err)))
		return false;
	tor_status_read(status, client, !is_ours || was_started || !config_number(config, "tor"));
	if (judge_exit(status, &client->proxies, err) && config_write(config, "tor", "on", err))
		return true;
	if (was_started && !keeper_lock_and_stop(&tor_daemon, &ignored))
		keeper_abandon(&tor_daemon);
	return false;
}

bool tor_down(struct config *config, struct error *err)
{
	return config_turn_off(config, "tor", err) && keeper_lock_and_stop(&tor_daemon, err);
}
