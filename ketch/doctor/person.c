/* The two browsers that a person can see. Nothing is opened in either. */
#include "base/alloc.h"
#include "ketch/doctor/checks.h"
#include "ketch/ops/person/browsers.h"
#include "ketch/ops/person/extension.h"
#include "ketch/ops/person/window.h"

static bool is_wanted(struct check *check, enum visible_browser kind, const char *name)
{
	enum visible_browser wanted = config_choice(check->checkup->config, "visible_browser");
	AUTO_FREE char *fix = xasprintf("ketch config set visible_browser %s", name);

	if (wanted != kind && wanted != VISIBLE_AUTO)
		check_set(check, HEALTH_SKIPPED, fix, "not configured");
	else if (!check->checkup->client)
		check_skip_for_lack_of_client(check);
	return !check->fix;
}

/* Under `auto` one of the two is enough. */
static void note_obstacle(struct check *check, const struct error *obstacle)
{
	AUTO(error) struct error ignored = { 0 };
	struct browsers browsers;
	const char *fix = strrchr(obstacle->message, ';');

	check_set(check,
		  browsers_find(check->checkup->client, &browsers, &ignored) ? HEALTH_SKIPPED
									     : HEALTH_MISCONFIGURED,
		  fix ? fix + strlen("; ") : "ketch config unset visible_browser", "%s",
		  obstacle->message);
}

static void check_window(struct check *check)
{
	AUTO(error) struct error err = { 0 };

	if (!is_wanted(check, VISIBLE_WINDOW, "window"))
		return;

	const struct client *client = check->checkup->client;
	AUTO_FREE char *program = window_locate(client, &err);

	if (program && browsers_check_route(client, false, &err))
		check_set(check, HEALTH_OK, NULL, "%s", program);
	else
		note_obstacle(check, &err);
}

static void check_extension(struct check *check)
{
	AUTO(extension_facts) struct extension_facts facts = { 0 };
	AUTO(error) struct error err = { 0 };

	if (!is_wanted(check, VISIBLE_EXTENSION, "extension"))
		return;
	if (browsers_check_route(check->checkup->client, true, &err) &&
	    extension_greet(&facts, &err))
		check_set(check, HEALTH_OK, NULL, "connected, and %s in incognito",
			  facts.incognito_allowed ? "allowed" : "not allowed");
	else
		note_obstacle(check, &err);
}

void checks_add_person(struct checkup *checkup)
{
	enum visible_browser wanted = config_choice(checkup->config, "visible_browser");
	const char *name = config_string(checkup->config, "visible_browser");

	checkup_add(checkup, (struct check){ "window", name, check_window,
					     .is_required = wanted == VISIBLE_WINDOW });
	checkup_add(checkup, (struct check){ "extension", name, check_extension,
					     .is_required = wanted == VISIBLE_EXTENSION });
}
