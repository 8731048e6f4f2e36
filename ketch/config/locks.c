#include "ketch/config/locks.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/strset.h"
#include "ketch/common/paths.h"
#include "ketch/config/file.h"
#include "ketch/config/misspelling.h"
#include "ketch/config/settings.h"
#include "ketch/config/strictness.h"
#include "ketch/log/audit.h"
#include "ketch/log/console.h"
#include "ketch/loop/io.h"

#define POLICY_MAX_BYTES MIB

static const struct setting user_may_set = { "user_may_set", SETTING_WORDS };

void locks_release(struct locks *locks)
{
	json_object_put(locks->values);
	json_object_put(locks->files);
	strlist_release(&locks->paths);
	*locks = (struct locks){ 0 };
}

const char *locks_file_of(const struct locks *locks, const char *name)
{
	return json_as_string(json_member(locks->files, name));
}

json_object *locks_value_of(const struct locks *locks, const char *name)
{
	return json_member(locks->values, name);
}

bool locks_list(const struct locks *locks, const char *name, const char *item)
{
	return is_covered(settings_find(name), locks_value_of(locks, name), item);
}

bool locks_keep_on(const struct locks *locks, const char *name)
{
	json_object *value = locks_value_of(locks, name);

	return value && setting_number(settings_find(name), value);
}

bool locks_forbid(const struct locks *locks, const struct setting *setting, json_object *value)
{
	return locks_file_of(locks, setting->name) &&
	       is_looser(setting, value, json_member(locks->values, setting->name));
}

json_object *locks_apply(const struct locks *locks, const struct setting *setting,
			 json_object *value)
{
	if (!locks_file_of(locks, setting->name))
		return json_object_get(value);
	return strictest_of(setting, value, json_member(locks->values, setting->name));
}

/* Takes over the value. */
static void lock(struct locks *locks, const char *name, json_object *value, const char *path)
{
	json_put(locks->values, name, value);
	json_put_string(locks->files, name, path);
}

/* Refuses what looks like a rule and would be none. A user chooses HOME and the working folder. */
static bool check_lock(const struct setting *setting, json_object *value, const char *path,
		       struct error *err)
{
	const char *text = json_as_string(value);

	if (setting->empty_is_all && !value)
		return fail(err, ERROR_VALIDATION,
			    "must have an entry, since an empty list allows everything");
	return !setting->is_path || !text || *text == '/' || strcmp(path, SYSTEM_POLICY) != 0 ||
	       strcmp(text, AUDIT_TO_STDERR) == 0 ||
	       fail(err, ERROR_VALIDATION, "must be a path that starts with /");
}

static bool lock_key(struct locks *locks, const char *path, const struct setting *setting,
		     json_object *given, json_object *defaults, struct error *err)
{
	AUTO(json) json_object *value = NULL;

	if (!setting_accept(setting, given, &value, err) || !setting_admit(setting, value, err) ||
	    !check_lock(setting, value, path, err))
		return fail_within(err, "%s", setting->name);
	value = value ?: json_object_get(json_member(defaults, setting->name));

	bool is_loose = locks_forbid(locks, setting, value);
	AUTO(json) json_object *strictest = locks_apply(locks, setting, value);

	if (is_loose)
		console_warn("%s: %s cannot be loosened, since the policy %s locks it", path,
			     setting->name, locks_file_of(locks, setting->name));
	if (!locks_file_of(locks, setting->name) ||
	    !json_object_equal(strictest, json_member(locks->values, setting->name)))
		lock(locks, setting->name, TAKE(strictest), path);
	return true;
}

static bool fail_as_unknown(const char *key, struct error *err)
{
	AUTO_FREE char *problem = describe_unknown_key(key);

	return fail(err, ERROR_VALIDATION, "%s", problem);
}

static bool freeze(struct locks *locks, const char *path, json_object *policy,
		   json_object *defaults, struct error *err)
{
	AUTO(json) json_object *listed = NULL;
	AUTO(strlist) struct strlist spared = { 0 };

	if (!setting_accept(&user_may_set, json_member_nocase(policy, user_may_set.name), &listed,
			    err))
		return fail_within(err, "%s", user_may_set.name);
	for (size_t i = 0; i < json_length(listed); i++) {
		const struct setting *setting = settings_find(json_string_at(listed, i));

		if (!setting)
			return fail_as_unknown(json_string_at(listed, i), err) ||
			       fail_within(err, "%s", user_may_set.name);
		strlist_add(&spared, setting->name);
	}
	for (const struct setting *setting = settings_all(); setting->name; setting++)
		if (setting->is_frozen && !strlist_contains(&spared, setting->name) &&
		    !locks_file_of(locks, setting->name))
			lock(locks, setting->name,
			     json_object_get(json_member(defaults, setting->name)), path);
	return true;
}

static bool is_comment(const char *key)
{
	return *key == '#';
}

static bool repeats_key(const struct strlist *keys)
{
	AUTO(strset) struct strset seen = { 0 };

	for (size_t i = 0; i < keys->count; i++)
		if (!is_comment(keys->items[i]) && !strset_add(&seen, keys->items[i]))
			return true;
	return false;
}

/* Unlike in the config file, an unknown key is an error: a misspelt rule would be no rule. */
static bool load_policy(struct locks *locks, const char *path, json_object *defaults,
			struct error *err)
{
	AUTO(json) json_object *policy = NULL, *seen = json_new_object();
	AUTO(buf) struct buf text = { 0 };

	if (!io_read_text(path, POLICY_MAX_BYTES, &text, err) ||
	    !json_parse(buf_span(&text), &policy, err))
		return false;
	if (!json_object_is_type(policy, json_type_object))
		return fail(err, ERROR_VALIDATION, "not a JSON object");

	AUTO(strlist) struct strlist keys = config_text_keys(buf_span(&text));

	if (repeats_key(&keys))
		return fail(err, ERROR_VALIDATION, "a key is repeated");
	json_object_object_foreach(policy, name, given) {
		const struct setting *setting = settings_find(name);

		if (is_comment(name) || strcasecmp(name, user_may_set.name) == 0)
			continue;
		if (!setting)
			return fail_as_unknown(name, err);
		if (json_member(seen, setting->name))
			return fail(err, ERROR_VALIDATION, "repeated key \"%s\"", name);
		json_put_bool(seen, setting->name, true);
		if (!lock_key(locks, path, setting, given, defaults, err))
			return false;
	}
	strlist_add(&locks->paths, path);
	return freeze(locks, path, policy, defaults, err);
}

static bool check_owner(const char *path, struct error *err)
{
	struct stat status;

	if (stat(path, &status) < 0)
		return fail(err, ERROR_PRECONDITION, "%m");
	return (status.st_uid == 0 && !(status.st_mode & (S_IWGRP | S_IWOTH))) ||
	       fail(err, ERROR_PRECONDITION, "someone other than root can write %s", path);
}

static bool load_system_policy(struct locks *locks, json_object *defaults, struct error *err)
{
	/* Only its certain absence means that there is none. A dangling link does not. */
	if (faccessat(AT_FDCWD, SYSTEM_POLICY, F_OK, AT_SYMLINK_NOFOLLOW) < 0 && errno == ENOENT)
		return true;
	return check_owner(POLICY_FOLDER, err) && check_owner(SYSTEM_POLICY, err) &&
	       load_policy(locks, SYSTEM_POLICY, defaults, err);
}

bool locks_load(struct locks *locks, json_object *defaults, struct error *err)
{
	AUTO_FREE char *further = path_of_policy();

	*locks = (struct locks){ json_new_object(), json_new_object() };
	if (!load_system_policy(locks, defaults, err))
		return fail(err, ERROR_PRECONDITION,
			    "cannot use the policy " SYSTEM_POLICY
			    ": %s; root must correct it, and alone own it, at mode 0644",
			    err->message);
	return !further || load_policy(locks, further, defaults, err) ||
	       fail(err, ERROR_PRECONDITION,
		    "cannot use the policy %s: %s; correct it, or unset KETCH_POLICY", further,
		    err->message);
}
