#include "ketch/ops/browser/browser.h"

#include "ketch/doctor/checks.h"

static void check_browser(struct check *check)
{
	const struct config *config = check->checkup->config;
	AUTO(error) struct error err = { 0 };
	AUTO_FREE char *path = browser_locate(config, &err), *advice = browser_advice();

	if (!browser_is_set(config))
		check_set(check, HEALTH_SKIPPED, advice, "not configured");
	else if (path && browser_probe(config, &err))
		check_set(check, HEALTH_OK, NULL, "%s", path);
	else
		check_set(check, HEALTH_MISCONFIGURED,
			  strstr(err.message, BROWSER_FILTER_COMMAND) ? BROWSER_FILTER_COMMAND
								      : advice,
			  "%s", err.message);
}

void checks_add_browser(struct checkup *checkup)
{
	const char *name = config_string(checkup->config, "browser");

	checkup_add(checkup, (struct check){ "browser", name ?: "none", check_browser,
					     .is_required = name != NULL });
}
