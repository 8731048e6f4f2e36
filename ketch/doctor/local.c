#include <libgen.h>

#include "base/alloc.h"
#include "base/quantity.h"
#include "ketch/common/paths.h"
#include "ketch/common/program.h"
#include "ketch/doctor/checks.h"
#include "ketch/log/audit.h"
#include "ketch/ops/cache/cache.h"
#include "ketch/ops/convert/converter.h"
#include "ketch/ops/convert/ocr.h"
#include "ketch/ops/tags/tag_store.h"

/* For a file that may not exist yet, by the nearest folder that does. */
static bool can_write(const char *path)
{
	AUTO_FREE char *copy = xstrdup(path);

	return access(path, W_OK) == 0 ||
	       (errno == ENOENT && strcmp(path, ".") != 0 && can_write(dirname(copy)));
}

/* Unlike the stores', its folder is not made for it. */
static bool can_append(const char *log_path)
{
	AUTO_FREE char *copy = xstrdup(log_path);

	return access(dirname(copy), F_OK) == 0 && can_write(log_path);
}

static void check_fetch_settings(struct check *check)
{
	static const char *const settings[] = { "ca_bundle", "user_agent", "url_rewrites",
						CONVERTER_SETTING };
	AUTO(error) struct error err = { 0 };
	struct proxies proxies = { 0 };
	const char *log = config_string(check->checkup->config, "audit_log");
	AUTO_FREE char *log_path =
		log && strcmp(log, AUDIT_TO_STDERR) != 0 ? path_absolute(log) : NULL;

	FOR_EACH(setting, settings)
		if (!config_check(check->checkup->config, *setting, &err)) {
			AUTO_FREE char *fix = xasprintf("ketch config unset %s", *setting);

			check_set(check, HEALTH_MISCONFIGURED, fix, "%s", err.message);
			return;
		}
	if (!proxies_load(&proxies, check->checkup->config, &err))
		check_set(check, HEALTH_MISCONFIGURED,
			  err.kind == ERROR_VALIDATION ? "ketch proxy use NAME"
						       : "correct the variable, or unset it",
			  "%s", err.message);
	else if (proxies.is_shut)
		check_set(
			check, HEALTH_MISCONFIGURED, proxies.fix_if_shut,
			"config egress_lock is on and no proxy is set, so no outside page can be read");
	else if (log_path && !can_append(log_path))
		check_set(check, HEALTH_MISCONFIGURED, "ketch config set audit_log FILE",
			  "cannot write the audit log %s, so every request is refused", log_path);
	/* A machine may be meant to read only its own network. */
	check->is_required = !proxies.is_shut;
	proxies_release(&proxies);
}

/* Pages are still read, though perhaps as a stranger would see them. */
static void note_poor_jar(struct check *check, const struct cookie_jar *jar)
{
	check->is_required = false;
	check->is_impaired = true;
	check_set(check, HEALTH_MISCONFIGURED,
		  "sign in, and export the cookies again, in the Netscape format",
		  "%zu live, %zu expired, %zu unreadable", jar->count, jar->expired,
		  jar->malformed);
}

static void check_cookies(struct check *check)
{
	const char *path = config_string(check->checkup->config, "cookie_file");
	AUTO(cookie_jar) struct cookie_jar jar = { 0 };
	AUTO(error) struct error err = { 0 };

	if (!path)
		check_set(check, HEALTH_SKIPPED, "ketch config set cookie_file FILE",
			  "not configured");
	else if (!cookie_jar_load(&jar, path, &err))
		check_set(check, HEALTH_MISCONFIGURED, "ketch config set cookie_file FILE", "%s",
			  err.message);
	else if (jar.malformed && !jar.count && !jar.expired)
		check_set(check, HEALTH_MISCONFIGURED,
			  "export the cookies again, in the Netscape format",
			  "none of its lines is a cookie");
	else if (!jar.count || jar.malformed)
		note_poor_jar(check, &jar);
	else
		check_set(check, HEALTH_OK, NULL, "configured (%zu cookie%s, %zu expired)%s",
			  jar.count + jar.expired, jar.count + jar.expired == 1 ? "" : "s",
			  jar.expired,
			  jar.readable_by_others
				  ? "; other users can read it, so run chmod 600 on it"
				  : "");
}

static void check_cache(struct check *check)
{
	static const char move_it[] = "set KETCH_CACHE_DIR to a folder that you can write";
	AUTO(error) struct error err = { 0 };
	AUTO(cache_usage) struct cache_usage usage = { 0 };
	bool measured = cache_measure(&usage, &err);
	const char *path = usage.path;
	AUTO_FREE char *size = size_rounded(usage.size_bytes);

	if (path && !can_write(path))
		check_set(check, HEALTH_MISCONFIGURED, move_it, "cannot write %s", path);
	else if (!measured)
		check_set(check, HEALTH_MISCONFIGURED, path ? "ketch cache clear" : move_it, "%s",
			  err.message);
	else if (usage.busy)
		check_set(check, HEALTH_OK, NULL, "busy, %s", size);
	else
		check_set(check, HEALTH_OK, NULL, ENTRIES ", %s", ENTRIES_ARGS(usage.entries),
			  size);
}

static void check_tags(struct check *check)
{
	AUTO_FREE char *path = path_of_tags();
	AUTO(tags_survey) struct tags_survey survey = { 0 };
	AUTO(error) struct error err = { 0 };

	if (!tag_store_exists())
		check_set(check, HEALTH_SKIPPED, "ketch tag add NAME URL", "no bookmarks yet");
	else if (!can_write(path))
		check_set(check, HEALTH_MISCONFIGURED,
			  "set KETCH_TAGS_PATH to a file that you can write", "cannot write %s",
			  path);
	else if (tag_store_list(&(struct tags_list){ .verifies = true }, &survey, &err))
		check_set(check, HEALTH_OK, NULL, "%s, %" PRId64 " tag%s, " ENTRIES, path,
			  survey.tags, survey.tags == 1 ? "" : "s", ENTRIES_ARGS(survey.entries));
	else if (tag_store_was_busy())
		check_set(check, HEALTH_OK, NULL, "%s, busy", path);
	else
		check_set(check, HEALTH_MISCONFIGURED, "move the file away, or set KETCH_TAGS_PATH",
			  "%s", err.message);
}

static void check_ocr(struct check *check)
{
	AUTO_FREE char *path = program_find(OCR_PROGRAM);

	if (path)
		check_set(check, HEALTH_OK, NULL, "%s", path);
	else
		check_set(check, HEALTH_MISCONFIGURED,
			  "apt install tesseract-ocr, or ketch config unset ocr",
			  "config ocr is auto, but " OCR_PROGRAM " was not found");
}

void checks_add_local(struct checkup *checkup)
{
	checkup_add(checkup, (struct check){ "scrape", "settings", check_fetch_settings,
					     .is_required = true });
	checkup_add(checkup,
		    (struct check){ "cookies", "jar", check_cookies, .is_required = true });
	checkup_add(checkup, (struct check){ "cache", "sqlite", check_cache, .is_required = true });
	checkup_add(checkup, (struct check){ "tags", "sqlite", check_tags });
	if (ocr_is_on(checkup->config))
		checkup_add(checkup,
			    (struct check){ "ocr", OCR_PROGRAM, check_ocr, .is_required = true });
}
