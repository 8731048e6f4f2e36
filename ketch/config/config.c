#include "ketch/config/config.h"

#include "base/alloc.h"
#include "base/places.h"
#include "base/strset.h"
#include "ketch/config/file.h"
#include "ketch/config/misspelling.h"
#include "ketch/config/strictness.h"
#include "ketch/log/console.h"

#define IGNORED_KEYS_MAX 10

void config_release(struct config *config)
{
	free(config->path);
	json_object_put(config->defaults);
	json_object_put(config->file);
	json_object_put(config->variables);
	json_object_put(config->flags);
	json_object_put(config->ignored);
	locks_release(&config->locks);
	*config = (struct config){ 0 };
}

/* Warns, and keeps the same for doctor. Takes over both texts. */
static void note_ignored(struct config *config, char *problem, char *fix)
{
	if (!json_member(config->ignored, problem))
		console_warn("%s; %s", problem, fix);
	json_put_string(config->ignored, problem, fix);
	free(problem);
	free(fix);
}

/* Takes over the value. */
static bool store(json_object *layer, const struct setting *setting, json_object *value,
		  struct error *err)
{
	if (!value)
		return true;
	json_put(layer, setting->name, value);
	return setting_admit(setting, value, err);
}

static bool store_text(json_object *layer, const struct setting *setting, const char *text,
		       struct error *err)
{
	json_object *value;

	return setting_parse(setting, text, &value, err) && store(layer, setting, value, err);
}

static bool load_key(struct config *config, const struct setting *setting, json_object *given,
		     struct error *err)
{
	json_object *value;

	json_object_object_del(config->file, setting->name);
	if (setting_accept(setting, given, &value, err) && store(config->file, setting, value, err))
		return true;
	/* Files written for the Go ketch may rely on its reading of a bad lifetime. */
	if (strcmp(setting->name, "cache_ttl") == 0 && json_as_string(given)) {
		note_ignored(config,
			     xasprintf("%s: cache_ttl %s; using 1h", config->path, err->message),
			     xstrdup("correct it with: ketch config set cache_ttl DURATION"));
		return store_text(config->file, setting, "1h", err);
	}
	return fail(err, ERROR_VALIDATION,
		    "invalid configuration: %s: %s: %s; correct it with: ketch config set %s VALUE",
		    config->path, setting->name, err->message, setting->name);
}

/* JSON has no comments, so people write keys such as "//", "_old_proxy" and "$schema". */
static bool is_comment(const char *key)
{
	return (*key && strchr("/#_$", *key)) || strcasecmp(key, "comment") == 0;
}

static void note_ignored_keys(struct config *config, const struct strlist *keys)
{
	AUTO(strset) struct strset seen = { 0 };
	size_t unknown = 0;

	for (size_t i = 0; i < keys->count; i++) {
		const struct setting *setting = settings_find(keys->items[i]);

		if (setting && !strset_add(&seen, setting->name))
			note_ignored(config,
				     xasprintf("%s: %s is there twice, and only one counts",
					       config->path, setting->name),
				     xasprintf("keep one %s in the file", setting->name));
		if (setting || is_comment(keys->items[i]) || ++unknown > IGNORED_KEYS_MAX)
			continue;

		AUTO_FREE char *problem = describe_unknown_key(keys->items[i]);

		note_ignored(config, xasprintf("%s: ignoring the %s", config->path, problem),
			     xasprintf("correct it, or run: ketch config unset '%.64s'",
				       keys->items[i]));
	}
	if (unknown > IGNORED_KEYS_MAX)
		note_ignored(config,
			     xasprintf("%s: ignoring %zu more unknown keys", config->path,
				       unknown - IGNORED_KEYS_MAX),
			     xstrdup("check that the file is ketch's"));
}

static void note_ignored_variables(struct config *config)
{
	for (char **entry = environ; *entry; entry++) {
		if (!span_starts(span_of(*entry), "KETCH_"))
			continue;

		struct span value = span_of(*entry);
		AUTO_FREE char *name = span_dup(span_cut(&value, '='));
		const struct setting *setting = settings_find(name + strlen("KETCH_"));
		AUTO_FREE char *meant = variable_meant_by(name);

		if (value.len && setting && setting->file_only)
			note_ignored(config,
				     xasprintf("ignoring %s, since that key has no variable", name),
				     xasprintf("run: ketch config set %s JSON", setting->name));
		else if (value.len && meant)
			note_ignored(
				config,
				xasprintf("ignoring the unknown variable %s (did you mean %s?)",
					  name, meant),
				xasprintf("correct %s, or unset it", name));
	}
}

static bool load_file(struct config *config, struct error *err)
{
	AUTO(json) json_object *object = NULL;
	AUTO(strlist) struct strlist keys = { 0 };

	if (!config_file_read(config->path, &object, &keys, err))
		return false;
	note_ignored_keys(config, &keys);
	json_object_object_foreach(object, name, given) {
		const struct setting *setting = settings_find(name);

		if (setting && !load_key(config, setting, given, err))
			return false;
	}
	return true;
}

static bool load_variable(struct config *config, const struct setting *setting, struct error *err)
{
	AUTO_FREE char *variable = setting_variable(setting);
	const char *text = setting->file_only ? NULL : getenv(variable);

	if (!text)
		return true;
	if (!store_text(config->variables, setting, text, err))
		return fail(err, ERROR_VALIDATION,
			    "invalid configuration: %s: %s; correct it, or unset it", variable,
			    err->message);
	if (setting->secret && strchr(text, ',') && text[strspn(text, ", ")] == '\0')
		return fail(err, ERROR_VALIDATION,
			    "invalid configuration: %s lists no key; add one, or unset it",
			    variable);
	return true;
}

static bool fail_as_locked(const struct config *config, const char *name, struct error *err)
{
	return fail(err, ERROR_PRECONDITION,
		    "would loosen %s, which the policy %s locks; leave it out", name,
		    locks_file_of(&config->locks, name));
}

/* False, with the layer unchanged, if its value is looser than a policy allows. */
static bool submit(const struct config *config, json_object *layer, const struct setting *setting)
{
	json_object *value;

	if (!locks_file_of(&config->locks, setting->name) ||
	    !json_object_object_get_ex(layer, setting->name, &value))
		return true;
	value = value ?: json_member(config->defaults, setting->name);
	if (locks_forbid(&config->locks, setting, value))
		return false;
	json_put(layer, setting->name, locks_apply(&config->locks, setting, value));
	return true;
}

static bool enforce_policies(struct config *config, struct error *err)
{
	for (const struct setting *setting = settings_all();
	     config->locks.paths.count && setting->name; setting++) {
		if (!submit(config, config->file, setting)) {
			note_ignored(config,
				     xasprintf("%s: %s is overridden by the policy %s",
					       config->path, setting->name,
					       locks_file_of(&config->locks, setting->name)),
				     xasprintf("to end this warning, run: ketch config unset %s",
					       setting->name));
			json_object_object_del(config->file, setting->name);
		}
		if (!submit(config, config->variables, setting)) {
			AUTO_FREE char *variable = setting_variable(setting);

			return fail_as_locked(config, setting->name, err) ||
			       fail(err, err->kind, "%s %s", variable, err->message);
		}
	}
	return true;
}

/* A list of what is forbidden adds to the one that it would otherwise hide. */
static void inherit(json_object *layer, const struct setting *setting, json_object *hidden)
{
	if (setting->stricter == STRICTER_LONGER && hidden)
		json_put(layer, setting->name,
			 strictest_of(setting, json_member(layer, setting->name), hidden));
}

static bool load_defaults(struct config *config, struct error *err)
{
	*config = (struct config){
		.path = place_of_config(),
		.defaults = json_new_object(),
		.file = json_new_object(),
		.variables = json_new_object(),
		.flags = json_new_object(),
		.ignored = json_new_object(),
	};
	for (const struct setting *setting = settings_all(); setting->name; setting++)
		if (!store_text(config->defaults, setting, setting->fallback, err))
			return false;
	return true;
}

bool config_load_policies(struct config *config, struct error *err)
{
	return load_defaults(config, err) && locks_load(&config->locks, config->defaults, err);
}

bool config_load(struct config *config, struct error *err)
{
	if (!load_defaults(config, err))
		return false;
	for (const struct setting *setting = settings_all(); setting->name; setting++)
		if (!load_variable(config, setting, err))
			return false;
	note_ignored_variables(config);
	if (!locks_load(&config->locks, config->defaults, err) || !load_file(config, err))
		return false;
	for (const struct setting *setting = settings_all(); setting->name; setting++)
		if (json_member(config->variables, setting->name))
			inherit(config->variables, setting,
				json_member(config->file, setting->name));
	return enforce_policies(config, err);
}

static const struct setting *known_setting(const char *name)
{
	const struct setting *setting = settings_find(name);

	assert(setting);
	return setting;
}

bool config_override(struct config *config, const char *name, const char *text, struct error *err)
{
	const struct setting *setting = known_setting(name);

	/* JSON's null here hides the layers below it. */
	json_put(config->flags, name, NULL);
	if (!store_text(config->flags, setting, text, err))
		return false;
	inherit(config->flags, setting,
		json_member(config->variables, name) ?: json_member(config->file, name));
	return submit(config, config->flags, setting) || fail_as_locked(config, name, err);
}

bool config_apply(struct config *config, const struct given *given, struct error *err)
{
	for (size_t i = 0; i < given->count; i++) {
		const struct option *option = given->items[i].option;

		if (!option->setting || (option->sets_to && !given_is_on(given, option->name)))
			continue;

		AUTO(strlist) struct strlist values = given_list(given, option->name);
		AUTO_FREE char *all = strlist_join(&values, ",");
		const char *text =
			option->type == OPTION_LIST ? all : given_text(given, option->name);

		if (!config_override(config, option->setting, option->sets_to ?: text, err))
			return fail(err, err->kind, "%s %s",
				    option_spell(option, given->adapter).text, err->message);
	}
	return true;
}

bool config_permits(const struct config *config, const char *name, const char *text,
		    struct error *err)
{
	AUTO(json) json_object *value = NULL;

	if (!text || !locks_file_of(&config->locks, name))
		return true;
	return (setting_parse(known_setting(name), text, &value, err) &&
		!locks_forbid(&config->locks, known_setting(name), value)) ||
	       fail_as_locked(config, name, err) ||
	       fail(err, err->kind, "that argument %s", err->message);
}

static json_object *chosen_value(const struct config *config, const char *name)
{
	json_object *value;

	if (json_object_object_get_ex(config->flags, name, &value))
		return value;
	return json_member(config->variables, name) ?: json_member(config->file, name) ?: json_member(config->locks.values, name);
}

bool config_is_chosen(const struct config *config, const char *name)
{
	return !json_object_equal(config_value(config, name), json_member(config->defaults, name));
}

bool config_is_set(const struct config *config, const char *name)
{
	return chosen_value(config, name) != NULL;
}

json_object *config_value(const struct config *config, const char *name)
{
	json_object *value = chosen_value(config, name) ?: json_member(config->defaults, name);

	assert(value || settings_find(name));
	return value;
}

bool config_check(const struct config *config, const char *name, struct error *err)
{
	json_object *value = config_value(config, name);

	return !value || known_setting(name)->check(value, err) ||
	       fail(err, ERROR_PRECONDITION, "config %s: %s", name, err->message);
}

const char *config_string(const struct config *config, const char *name)
{
	return json_object_get_string(config_value(config, name));
}

bool config_bool(const struct config *config, const char *name)
{
	return json_object_get_boolean(config_value(config, name));
}

int config_choice(const struct config *config, const char *name)
{
	const char *const *choices = known_setting(name)->choices;
	int index = 0;

	while (strcmp(choices[index], config_string(config, name)) != 0)
		index++;
	return index;
}

int64_t config_number(const struct config *config, const char *name)
{
	return setting_number(known_setting(name), config_value(config, name));
}

bool config_lists(const struct config *config, const char *name, const char *word)
{
	json_object *array = config_value(config, name);

	for (size_t i = 0; i < json_length(array); i++)
		if (strcasecmp(json_string_at(array, i), word) == 0)
			return true;
	return false;
}

struct strlist config_list(const struct config *config, const char *name)
{
	json_object *array = config_value(config, name);
	struct strlist list = { 0 };

	for (size_t i = 0; i < json_length(array); i++)
		strlist_add(&list, json_string_at(array, i));
	return list;
}

static void add_new_keys(struct strlist *pool, struct strlist keys)
{
	for (size_t i = 0; i < keys.count; i++)
		if (*keys.items[i] && !strlist_contains(pool, keys.items[i]))
			strlist_add(pool, keys.items[i]);
	strlist_release(&keys);
}

struct strlist config_keys(const struct config *config, const char *name)
{
	AUTO_FREE char *plural = xasprintf("%ss", name);
	bool from_variable = json_member(config->variables, name) != NULL;
	struct strlist pool = { 0 }, first = { 0 };

	/* A variable is a comma list, and replaces the whole pool. */
	strlist_add_split(&first, span_of(config_string(config, name)), from_variable ? ',' : '\0');
	add_new_keys(&pool, first);
	if (!from_variable && settings_find(plural))
		add_new_keys(&pool, config_list(config, plural));
	return pool;
}
