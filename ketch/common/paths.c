#include "ketch/common/paths.h"

#include <sys/stat.h>

#include "base/alloc.h"
#include "base/span.h"
#include "ipc/bridge.h"

char *path_absolute(const char *path)
{
	AUTO_FREE char *expanded = path_expand_home(path), *here = getcwd(NULL, 0);

	return expanded[0] == '/' || !here ? TAKE(expanded) : xasprintf("%s/%s", here, expanded);
}

char *path_of_tags(void)
{
	return place_in_config("KETCH_TAGS_PATH", "tags.db");
}

char *path_of_policy(void)
{
	return variable_value("KETCH_POLICY") ? path_expand_home(variable_value("KETCH_POLICY"))
					      : NULL;
}

char *path_of_pages(void)
{
	return place_in_cache("pages");
}

char *path_of_browser(void)
{
	return place_in_cache("browser");
}

char *path_of_crawls(void)
{
	return place_in_cache("crawls");
}

char *path_of_unread(void)
{
	return place_in_cache("unread");
}

char *path_of_spills(void)
{
	return place_in_cache("spills");
}

char *path_of_profile(void)
{
	return place_in_cache("profile");
}

char *path_of_profile_lock(void)
{
	return place_in_cache("profile.lock");
}

char *path_of_passed_sites(void)
{
	return place_in_cache("passed.json");
}

char *path_of_state(void)
{
	if (variable_value("KETCH_STATE_DIR"))
		return path_expand_home(variable_value("KETCH_STATE_DIR"));

	AUTO_FREE char *with_slash = place_in_base("XDG_STATE_HOME", ".local/state", "");

	return with_slash ? xstrndup(with_slash, strlen(with_slash) - 1) : NULL;
}

struct strlist paths_of_own_files(void)
{
	char *paths[] = { place_of_config(),
			  path_of_tags(),
			  path_of_pages(),
			  path_of_crawls(),
			  path_of_spills(),
			  path_of_unread(),
			  path_of_state(),
			  path_of_profile(),
			  path_of_passed_sites(),
			  bridge_token_path(),
			  place_in_base("XDG_CONFIG_HOME", ".config", "."),
			  place_in_base("XDG_CACHE_HOME", ".cache", ".") };
	struct strlist known = { 0 };

	FOR_EACH(path, paths)
		if (*path)
			strlist_add_owned(&known, *path);
	return known;
}

const char *path_of_temporary_files(void)
{
	return variable_value("TMPDIR") ?: "/tmp";
}

static bool make_folder(const char *path, mode_t mode, struct error *err)
{
	const char *slash = strrchr(path, '/');

	if (mkdir(path, mode) == 0 || errno == EEXIST)
		return true;
	if (errno == ENOENT && slash && slash != path) {
		AUTO_FREE char *parent = xstrndup(path, (size_t)(slash - path));

		if (!make_folder(parent, mode, err))
			return false;
		if (mkdir(path, mode) == 0 || errno == EEXIST)
			return true;
	}
	return fail(err, ERROR_INTERNAL, "cannot make the folder %s: %m", path);
}

bool path_make_folder(const char *path, struct error *err)
{
	return make_folder(path, 0700, err);
}

bool path_make_shared_folder(const char *path, struct error *err)
{
	return make_folder(path, 0777, err);
}
