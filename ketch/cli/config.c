#include "base/places.h"
#include "base/utf8.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/keys_help.h"
#include "ketch/cli/output.h"
#include "ketch/common/suggest.h"
#include "ketch/config/exits.h"
#include "ketch/config/file.h"
#include "ketch/config/proxy_url.h"
#include "ketch/config/summary.h"
#include "ketch/config/writing.h"
#include "ketch/log/console.h"
#include "ketch/loop/io.h"

static char *require_path(struct error *err)
{
	char *path = place_of_config();

	if (!path)
		error_set(err, ERROR_PRECONDITION,
			  "there is no place for the config file; set HOME or KETCH_CONFIG");
	return path;
}

static const struct setting *require_setting(const char *name, struct error *err)
{
	const struct setting *found = settings_find(name);
	AUTO(strlist) struct strlist names = { 0 };

	if (found)
		return found;
	for (const struct setting *setting = settings_all(); setting->name; setting++)
		strlist_add(&names, setting->name);

	AUTO_FREE char *hint = suggest_among(name, &names);

	/* Up to any "=", in case what follows it is a secret. */
	error_set(err, ERROR_VALIDATION, "unknown config key \"%.*s\"%s", (int)strcspn(name, "="),
		  name, hint);
	return NULL;
}

static bool print_line(const char *text, struct error *err)
{
	AUTO(buf) struct buf line = { 0 };

	utf8_add_safe_line(&line, span_of(text));
	buf_add_char(&line, '\n');
	return output_write(buf_span(&line), err);
}

static bool print_path_json(const char *path, struct error *err)
{
	json_object *object = json_new_object();

	json_put_string(object, "path", path);
	return output_json(object, err);
}

/* Takes over the value. */
static bool print_key_json(const struct setting *setting, const char *field, json_object *value,
			   struct error *err)
{
	json_object *object = json_new_object();

	json_put_string(object, "key", setting->name);
	json_put(object, field, value);
	return output_json(object, err);
}

static const char *as_typed(json_object *value)
{
	return !value ? "" : json_as_string(value) ?: json_compact(value).data;
}

static bool show(struct invocation *invocation, struct error *err)
{
	return output_json_indented(config_summary(&invocation->config), err);
}

static bool path(struct invocation *invocation, struct error *err)
{
	AUTO_FREE char *path = require_path(err);

	return path && (invocation->json ? print_path_json(path, err) : print_line(path, err));
}

/* A policy that is broken stops every other command, but need not stop a change to the file. */
static const struct locks *load_locks(struct invocation *invocation)
{
	AUTO(error) struct error err = { 0 };

	if (!config_load_policies(&invocation->config, &err))
		console_warn("%s", err.message);
	return &invocation->config.locks;
}

static bool init(struct invocation *invocation, struct error *err)
{
	AUTO_FREE char *path = require_path(err);
	AUTO(json) json_object *template = json_new_object();
	const struct locks *locks = load_locks(invocation);
	json_object *value;

	/* A default that a policy overrides would cost a warning on every run. */
	for (const struct setting *setting = settings_all(); setting->name; setting++)
		if (setting->in_template && !locks_file_of(locks, setting->name) &&
		    setting_parse(setting, setting->fallback, &value, err))
			json_put(template, setting->name, value);
	if (!path || !config_file_create(path, template, err))
		return false;
	console_say("created %s", path);
	return !invocation->json || print_path_json(path, err);
}

static bool get(struct invocation *invocation, struct error *err)
{
	const struct setting *setting = require_setting(invocation->args.items[0], err);

	if (!setting)
		return false;
	if (setting->secret)
		return fail(
			err, ERROR_VALIDATION,
			"%s is a secret, which is never printed; ketch config shows whether it is set",
			setting->name);

	AUTO(json)
	json_object *value =
		config_shown_value(setting, config_value(&invocation->config, setting->name));

	return invocation->json ? print_key_json(setting, "value", TAKE(value), err)
				: print_line(as_typed(value), err);
}

/* Keys are counted by their whole pool, in the file as it now is. */
static bool report_secret(const struct invocation *invocation, const char *path,
			  const struct setting *setting, json_object *value, struct error *err)
{
	struct span name = span_of(setting->name);
	const char *unit = span_ends(name, "token") ? "token" : "key";
	size_t count;

	if (setting->type == SETTING_OBJECT) {
		unit = span_ends(name, "exits") ? "exit" : "origin";
		count = value ? (size_t)json_object_object_length(value) : 0;
	} else {
		AUTO_FREE char *singular =
			span_dup(span_first(name, name.len - (setting->type == SETTING_STRINGS)));
		AUTO(config) struct config file = { 0 };

		if (!config_file_read(path, &file.file, NULL, err))
			return false;

		AUTO(strlist) struct strlist pool = config_keys(&file, singular);

		count = pool.count;
	}
	console_say("set %s (%zu %s%s)", setting->name, count, unit, count == 1 ? "" : "s");
	return !invocation->json ||
	       print_key_json(setting, "count", json_object_new_int64((int64_t)count), err);
}

/* By the exits that the config has, unless that is broken. */
static bool check_exit(const struct setting *setting, const char *text, struct error *err)
{
	AUTO(proxy_exit) struct proxy_exit exit = { 0 };
	AUTO(config) struct config config = { 0 };
	AUTO(error) struct error broken = { 0 };

	return strcmp(setting->name, "proxy") != 0 || !is_exit_name(text) ||
	       strcasecmp(text, PROXY_DIRECT) == 0 || !config_load(&config, &broken) ||
	       exit_find(&exit, &config, text, err);
}

static bool set(struct invocation *invocation, struct error *err)
{
	const struct setting *setting = require_setting(invocation->args.items[0], err);
	const char *text = invocation->args.items[1];
	AUTO_FREE char *path = setting ? require_path(err) : NULL;
	AUTO(buf) struct buf from_stdin = { 0 };
	AUTO(json) json_object *value = NULL;

	if (!path)
		return false;
	if (strcmp(text, "-") == 0) {
		if (!io_read_text(NULL, MIB, &from_stdin, err))
			return fail_within(err, "cannot read the value from stdin");
		if (span_trim(buf_span(&from_stdin)).len == 0)
			return fail(err, ERROR_VALIDATION,
				    "stdin is empty; to remove the key, run: ketch config unset %s",
				    setting->name);
		text = buf_string(&from_stdin);
	}
	if (!setting_parse(setting, text, &value, err) ||
	    (value && setting->check && !setting->check(value, err)) ||
	    !check_exit(setting, json_as_string(value), err))
		return fail_within(err, "cannot set %s", setting->name);

	const struct locks *locks = load_locks(invocation);

	if (value && locks_forbid(locks, setting, value))
		return fail(
			err, ERROR_PRECONDITION,
			"cannot set %s: that value would loosen it, and the policy %s locks it; ketch config shows the value in force",
			setting->name, locks_file_of(locks, setting->name));
	if (!config_file_update(path, setting->name, value, err))
		return false;
	config_warn_if_outranked(locks, setting, value);
	if (setting->secret)
		return report_secret(invocation, path, setting, value, err);

	AUTO(json) json_object *shown = config_shown_value(setting, value);

	console_say("set %s = %s", setting->name, as_typed(shown));
	return !invocation->json || print_key_json(setting, "value", TAKE(shown), err);
}

static bool unset(struct invocation *invocation, struct error *err)
{
	const char *key = invocation->args.items[0];
	AUTO_FREE char *path = require_path(err);
	AUTO(json) json_object *file = NULL;

	if (!path || !config_file_read(path, &file, NULL, err))
		return false;

	/* A misspelt key can be removed too. */
	const struct setting stray = { key, .file_only = true };
	bool is_stray = !settings_find(key) && json_object_object_get_ex(file, key, NULL);
	const struct setting *setting = is_stray ? &stray : require_setting(key, err);

	if (!setting || (json_object_object_length(file) &&
			 !config_file_update(path, setting->name, NULL, err)))
		return false;
	config_warn_if_outranked(load_locks(invocation), setting, NULL);
	console_say("unset %s", setting->name);
	return !invocation->json || print_key_json(setting, "value", NULL, err);
}

static const struct command subcommands[] = {
	{ .name = "show",
	  .summary = "Show the settings in force, as JSON",
	  .examples = EXAMPLES("ketch config show"),
	  .run = show },
	{ .name = "get",
	  .args_usage = "KEY",
	  .summary = "Print one setting, unless it is a secret",
	  .examples = EXAMPLES("ketch config get cache_ttl"),
	  .min_args = 1,
	  .max_args = 1,
	  .run = get },
	{ .name = "set",
	  .args_usage = "KEY VALUE",
	  .summary = "Write one key to the config file",
	  .details =
		  "A VALUE of - is read from stdin, which keeps a secret out of the shell's history.\n",
	  .examples = EXAMPLES("ketch config set cache_ttl 7d",
			       "ketch config set brave_api_key - < key.txt"),
	  .min_args = 2,
	  .max_args = 2,
	  .ends_with_value = true,
	  .without_config = true,
	  .add_help = keys_help_add_text,
	  .run = set },
	{ .name = "unset",
	  .args_usage = "KEY",
	  .summary = "Remove one key from the config file",
	  .examples = EXAMPLES("ketch config unset cookie_file"),
	  .min_args = 1,
	  .max_args = 1,
	  .without_config = true,
	  .run = unset },
	{ .name = "init",
	  .summary = "Create the config file, with the main defaults",
	  .examples = EXAMPLES("ketch config init"),
	  .without_config = true,
	  .run = init },
	{ .name = "path",
	  .summary = "Print the path of the config file",
	  .examples = EXAMPLES("ketch config path"),
	  .without_config = true,
	  .run = path },
};

const struct command config_command = {
	.name = "config",
	.summary = "Show or change the settings",
	.details = "`ketch help config set` lists the keys.\n",
	.examples = EXAMPLES("ketch config", "ketch config set private_hosts deny"),
	.subcommands = SUBCOMMANDS(&subcommands[0], &subcommands[1], &subcommands[2],
				   &subcommands[3], &subcommands[4], &subcommands[5]),
	.run = show,
};
