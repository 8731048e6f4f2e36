#include "ketch/cli/commands.h"
#include "ketch/cli/help.h"
#include "ketch/cli/output.h"
#include "ketch/cli/routes.h"
#include "ketch/config/file.h"
#include "ketch/config/writing.h"
#include "ketch/ops/egress/report.h"

static bool print_status(struct invocation *invocation, bool fails, struct error *err)
{
	AUTO(client) struct client client = { 0 };
	AUTO(route_report) struct route_report report = { 0 };

	if (!client_open_for_providers(&client, &invocation->config, err))
		return false;
	route_report_make(&report, &client, !given_is_on(&invocation->given, "no-verify"));
	if (!task_check(err) ||
	    !output_facts(route_report_json(&report, &client), invocation->json, err))
		return false;
	invocation->error_is_printed = true;
	return !fails || !report.problem.kind || fail_as(err, &report.problem);
}

static bool status(struct invocation *invocation, struct error *err)
{
	return print_status(invocation, given_is_on(&invocation->given, "fail"), err);
}

static bool add_empty_key(const struct config *config, const char *key, struct error *err)
{
	AUTO(json) json_object *file = NULL, *empty = json_new_text(SPAN(""));
	const char *policy = locks_file_of(&config->locks, key);

	if (policy && !config_string(config, key))
		return fail(err, ERROR_PRECONDITION, "cannot set %s: the policy %s locks it", key,
			    policy);
	return policy || (config_check_write(config, key, "", err) &&
			  config_file_read(config->path, &file, NULL, err) &&
			  (json_member_nocase(file, key) ||
			   config_file_update(config->path, key, empty, err)));
}

static bool setup(struct invocation *invocation, struct error *err)
{
	const struct config *config = &invocation->config;
	AUTO(strlist) struct strlist missing = { 0 }, actions = { 0 };

	FOR_EACH(key, nordvpn_keys) {
		if (!add_empty_key(config, *key, err))
			return false;
		if (!config_string(config, *key))
			strlist_add(&missing, *key);
	}

	AUTO_FREE char *keys = strlist_join(&missing, " and ");
	json_object *facts = json_new_object();

	if (missing.count)
		strlist_addf(
			&actions,
			"open %s yourself, and fill in %s with NordVPN's service credentials, which are not those of the account",
			config->path, keys);
	strlist_add(&actions, "ketch proxy status");
	json_put_string(facts, "settings_file", config->path);
	json_put(facts, "missing_keys", json_new_strings(&missing));
	json_put(facts, "next_actions", json_new_strings(&actions));
	return output_facts(facts, invocation->json, err);
}

static json_object *location_json(const struct proxy_exit *exit, const char *selected)
{
	AUTO(proxy_parts) struct proxy_parts proxy = proxy_split(exit->url);
	json_object *row = json_new_object();

	json_put_string(row, "name", exit->name);
	json_put_optional(row, "city", exit->city);
	json_put_optional(row, "country", exit->country);
	json_put_string(row, "host", proxy.host);
	json_put_bool(row, "selected", span_equals(span_of(selected), exit->name));
	json_put_bool(row, "usable", !exit->missing_keys.count);
	return row;
}

static bool locations(struct invocation *invocation, struct error *err)
{
	const struct config *config = &invocation->config;
	AUTO(strlist) struct strlist names = exit_names(config);
	AUTO(proxy_exit) struct proxy_exit selected = { 0 };
	AUTO(json) json_object *rows = json_new_array();
	AUTO(buf) struct buf out = { 0 };

	/* This is where to look for the right name. */
	if (!exit_in_force(&selected, config, err))
		error_release(err);
	for (size_t i = 0; i < names.count; i++) {
		AUTO(proxy_exit) struct proxy_exit exit = { 0 };

		if (!exit_find(&exit, config, names.items[i], err))
			return false;

		json_object *row = location_json(&exit, selected.name);

		json_append(rows, row);
		buf_addf(&out, "%c %-15s %-14s %s%s\n",
			 json_object_get_boolean(json_member(row, "selected")) ? '*' : ' ',
			 exit.name, exit.country ?: "", json_text(row, "host"),
			 exit.missing_keys.count ? "  (needs credentials)" : "");
	}
	return invocation->json ? output_json(TAKE(rows), err) : output_write(buf_span(&out), err);
}

static bool use(struct invocation *invocation, struct error *err)
{
	struct config *config = &invocation->config;
	AUTO(proxy_exit) struct proxy_exit exit = { 0 };

	return routes_check_lasting(invocation, err) &&
	       exit_find(&exit, config, invocation->args.items[0], err) &&
	       config_write(config, "proxy", exit.name, err) && routes_apply(config, err) &&
	       print_status(invocation, true, err);
}

static bool change(struct invocation *invocation, const char *key, const char *value,
		   struct error *err)
{
	return routes_check_lasting(invocation, err) &&
	       config_write(&invocation->config, key, value, err) &&
	       routes_apply(&invocation->config, err) && routes_confirm(invocation, key, err);
}

static bool off(struct invocation *invocation, struct error *err)
{
	if (config_number(&invocation->config, "egress_lock"))
		return fail(
			err, ERROR_PRECONDITION,
			"config egress_lock is on, so the proxy stays; first run: ketch proxy unlock");
	return change(invocation, "proxy", PROXY_DIRECT, err);
}

static bool lock(struct invocation *invocation, struct error *err)
{
	return change(invocation, "egress_lock", "on", err);
}

static bool unlock(struct invocation *invocation, struct error *err)
{
	return change(invocation, "egress_lock", "off", err);
}

static const struct option check_options[] = {
	{ "no-verify", .help = "Do not check the route, which takes a request" },
	{ 0 },
};

static const struct command subcommands[] = {
	{ .name = "status",
	  .summary = "Show the route in force, whether it works, and where it comes out",
	  .examples = EXAMPLES("ketch proxy status", "ketch proxy status --fail"),
	  .options = OPTIONS({ .rows = check_options },
			     { "fail", .help = "Exit 5 unless outside requests can be made" }),
	  .run = status },
	{ .name = "setup",
	  .summary = "Add empty keys for NordVPN's credentials to the config, and show its path",
	  .examples = EXAMPLES("ketch proxy setup"),
	  .run = setup },
	{ .name = "locations",
	  .summary = "List the exits",
	  .examples = EXAMPLES("ketch proxy locations"),
	  .run = locations },
	{ .name = "use",
	  .args_usage = "NAME",
	  .summary = "Go through this exit (a named proxy) from now on, and check it",
	  .details = "If the exit does not work, it is still chosen, and the status is 5.\n",
	  .examples = EXAMPLES("ketch proxy use stockholm"),
	  .options = check_options,
	  .min_args = 1,
	  .max_args = 1,
	  .run = use },
	{ .name = "off",
	  .summary = "Use no proxy from now on",
	  .examples = EXAMPLES("ketch proxy off"),
	  .run = off },
	{ .name = "lock",
	  .summary = "Refuse outside requests whenever no route is set",
	  .examples = EXAMPLES("ketch proxy lock"),
	  .run = lock },
	{ .name = "unlock",
	  .summary = "Allow direct requests again when no route is set",
	  .examples = EXAMPLES("ketch proxy unlock"),
	  .run = unlock },
};

const struct command proxy_command = {
	.name = "proxy",
	.summary = "Choose and check the proxy",
	.examples = EXAMPLES("ketch proxy status", "ketch proxy use stockholm"),
	.subcommands =
		SUBCOMMANDS(&subcommands[0], &subcommands[1], &subcommands[2], &subcommands[3],
			    &subcommands[4], &subcommands[5], &subcommands[6]),
	.without_config = true,
	.run = help_print,
};
