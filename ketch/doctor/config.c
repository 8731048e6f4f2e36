#include "ketch/config/leftovers.h"
#include "ketch/doctor/checks.h"

static void check_file(struct check *check)
{
	const char *path = check->checkup->config->path;

	if (!path || access(path, F_OK) < 0) {
		check_set(check, HEALTH_OK, NULL, "there is no %s, so the defaults hold",
			  path ?: "home");
		return;
	}

	AUTO(strlist) struct strlist copies = leftovers_find(path);
	AUTO_FREE char *list = strlist_join(&copies, ", ");

	check_set(check, HEALTH_OK, NULL, "%s%s%s", path,
		  copies.count
			  ? "; unless you made them, delete these copies, which may hold keys: "
			  : "",
		  list);
}

/* Commands run in spite of what is ignored, so it does not block. */
void checks_add_config(struct checkup *checkup)
{
	checkup_add(checkup, (struct check){ "config", "file", check_file });
	json_object_object_foreach(checkup->config->ignored, problem, fix) {
		struct check check = { "config", "ignored" };

		check_set(&check, HEALTH_MISCONFIGURED, json_as_string(fix), "%s", problem);
		checkup_add(checkup, check);
	}
}
