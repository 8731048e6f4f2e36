#include "ketch/cli/keys_help.h"

#include "ketch/cli/help.h"
#include "ketch/config/settings.h"

static const char *const type_names[] = {
	[SETTING_STRING] = "string",	 [SETTING_CHOICE] = "choice",
	[SETTING_INTEGER] = "integer",	 [SETTING_BOOLEAN] = "boolean",
	[SETTING_DURATION] = "duration", [SETTING_SIZE] = "size",
	[SETTING_WORDS] = "words",	 [SETTING_STRINGS] = "list",
	[SETTING_ARRAY] = "array",	 [SETTING_OBJECT] = "object",
};

static const char *const stricter_names[] = {
	[STRICTER_HIGHER] = "higher",
	[STRICTER_LOWER] = "lower",
	[STRICTER_SHORTER] = "shorter",
	[STRICTER_LONGER] = "longer",
};

void keys_help_add_text(struct buf *help)
{
	buf_add_string(help, "\nA variable such as KETCH_CACHE_TTL wins over the file.\n");
	for (const struct setting *setting = settings_all(); setting->name; setting++) {
		AUTO(buf) struct buf meaning = { 0 };

		if (setting->starts_topic)
			buf_addf(help, "\n%s:\n", setting->starts_topic);
		buf_add_string(&meaning, setting->help);
		help_add_choices(&meaning, setting->choices);
		if (setting->fallback)
			buf_addf(&meaning, " (default %s)", setting->fallback);
		help_add_row(help, setting->name, buf_string(&meaning));
		if (setting->details)
			help_add_row(help, "", setting->details);
	}
}

static json_object *key_json(const struct setting *setting, const char *topic)
{
	AUTO_FREE char *variable = setting->file_only ? NULL : setting_variable(setting);
	json_object *key = json_new_object();

	json_put_string(key, "name", setting->name);
	json_put_string(key, "topic", topic);
	json_put_optional(key, "provider", setting->provider);
	json_put_string(key, "type", type_names[setting->type]);
	json_put_string(key, "help", setting->help);
	json_put_optional(key, "details", setting->details);
	json_put_optional(key, "default", setting->fallback);
	json_put_optional(key, "variable", variable);
	json_put_optional(key, "stricter", stricter_names[setting->stricter]);
	if (setting->choices)
		json_put(key, "choices", help_texts_json(setting->choices));
	if (setting->ranking)
		json_put(key, "ranking", help_texts_json(setting->ranking));
	json_put_bool(key, "secret", setting->secret);
	json_put_bool(key, "frozen", setting->is_frozen);
	return key;
}

json_object *keys_help_json(void)
{
	json_object *keys = json_new_array();
	const char *topic = "";

	for (const struct setting *setting = settings_all(); setting->name; setting++) {
		topic = setting->starts_topic ?: topic;
		json_append(keys, key_json(setting, topic));
	}
	return keys;
}
