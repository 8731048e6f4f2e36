#include "ketch/ops/browser/browser.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/help.h"
#include "ketch/cli/output.h"
#include "ketch/log/console.h"
#include "ketch/loop/task.h"
#include "ketch/ops/browser/browser_install.h"
#include "ketch/ops/person/window.h"

/* The archive has over 100 MB. */
#define DOWNLOAD_TIMEOUT "15m"

static void add_line(struct buf *out, const char *key, const char *value)
{
	buf_addf(out, "%s: ", key);
	utf8_add_safe_line(out, span_of(value));
	buf_add_char(out, '\n');
}

static bool show_status(struct invocation *invocation, struct error *err)
{
	const struct config *config = &invocation->config;
	const char *name = config_string(config, "browser");
	AUTO(error) struct error problem = { 0 };
	AUTO_FREE char *path = browser_locate(config, &problem);
	const char *status = !name				       ? "disabled"
			     : path && browser_probe(config, &problem) ? "ok"
								       : "error";
	AUTO(buf) struct buf out = { 0 };

	if (!task_check(err))
		return false;
	if (invocation->json) {
		json_object *object = json_new_object();

		json_put_string(object, "browser_config", name);
		json_put_optional(object, "browser_path", path);
		json_put_string(object, "status", status);
		json_put_optional(object, "reason", problem.message);
		return output_json(object, err);
	}

	AUTO_FREE char *failure =
		name && problem.kind ? xasprintf("error (%s)", problem.message) : NULL;

	add_line(&out, "browser_config", name ?: "(not set)");
	if (path)
		add_line(&out, "browser_path", path);
	add_line(&out, "status", failure ?: status);
	return output_write(buf_span(&out), err);
}

static bool download(struct invocation *invocation, struct error *err)
{
	struct config *config = &invocation->config;
	AUTO(client) struct client client = { 0 };
	AUTO(edition) struct edition edition = { 0 };

	if ((!config_is_chosen(config, "request_timeout") &&
	     !locks_file_of(&config->locks, "request_timeout") &&
	     !config_override(config, "request_timeout", DOWNLOAD_TIMEOUT, err)) ||
	    !client_open_for_providers(&client, config, err) ||
	    !browser_find_edition(&client, &edition, err))
		return false;
	console_say("Downloading chrome-headless-shell %s", edition.version);

	AUTO_FREE char *path = browser_install(&client, &edition, err);

	if (!path)
		return false;
	console_say("Installed to: %s", path);
	console_say("To use it, run: ketch config set browser '%s'", path);
	if (!invocation->json)
		return true;

	json_object *object = json_new_object();

	json_put_string(object, "path", path);
	json_put_string(object, "version", edition.version);
	return output_json(object, err);
}

/* Scripts written for the Go ketch expect status 1 of a download that failed. */
static bool install(struct invocation *invocation, struct error *err)
{
	return download(invocation, err) ||
	       (err->kind == ERROR_UPSTREAM && fail(err, ERROR_INTERNAL, "%s", err->message));
}

static bool clear_profile(struct invocation *invocation, struct error *err)
{
	bool removed;

	if (!window_clear_profile(&removed, err))
		return false;

	json_object *object = json_new_object();

	json_put_bool(object, "removed", removed);
	return output_facts(object, invocation->json, err);
}

static const struct command clear_profile_command = {
	.name = "clear-profile",
	.summary =
		"Remove the visible window's cookies, and the list of sites whose checks were passed",
	.examples = EXAMPLES("ketch browser clear-profile"),
	.without_config = true,
	.run = clear_profile,
};

static const struct command status_command = {
	.name = "status",
	.summary = "Show which browser is configured, and whether it can render",
	.examples = EXAMPLES("ketch browser status"),
	.run = show_status,
};

static const struct command install_command = {
	.name = "install",
	.summary = "Download Chrome for Testing's headless shell into the cache folder",
	.details = "It does not change the config, and prints the command that does.\n",
	.examples = EXAMPLES("ketch browser install"),
	.run = install,
};

const struct command browser_command = {
	.name = "browser",
	.summary = "Check or install the browser that renders JavaScript pages",
	.examples = EXAMPLES("ketch browser status", "ketch browser install"),
	.subcommands = SUBCOMMANDS(&status_command, &install_command, &clear_profile_command),
	.without_config = true,
	.run = help_print,
};
