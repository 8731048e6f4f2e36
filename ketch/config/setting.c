#include "ketch/config/setting.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/buf.h"
#include "base/quantity.h"
#include "ketch/config/keys.h"

char *setting_variable(const struct setting *setting)
{
	AUTO_FREE char *name = span_dup_upper(span_of(setting->name));

	return xasprintf("KETCH_%s", name);
}

/* Not json_new_text(), which would hide control characters from the checks. */
static json_object *new_string(struct span text)
{
	return allocated(json_object_new_string_len(text.data, (int)text.len));
}

static json_object *split_words(struct span text)
{
	json_object *array = json_new_array();

	while (text.len)
		json_append(array, new_string(span_cut(&text, ',')));
	return array;
}

bool setting_parse(const struct setting *setting, const char *text, json_object **value,
		   struct error *err)
{
	struct span typed = span_trim(span_of(text));
	AUTO(json) json_object *given = NULL;
	int64_t number;
	bool truth;

	if (typed.len == 0)
		return setting_accept(setting, NULL, value, err);
	if ((setting->type == SETTING_INTEGER || setting->type == SETTING_SIZE) &&
	    span_to_int(typed, &number))
		given = json_object_new_int64(number);
	else if (setting->type == SETTING_BOOLEAN && span_to_bool(typed, &truth))
		given = json_object_new_boolean(truth);
	else if (setting->type == SETTING_WORDS && !span_starts(typed, "["))
		given = split_words(typed);
	/* What is not JSON stays a string, and is then refused for its type. */
	else if (setting->type < SETTING_WORDS || !json_parse(typed, &given, err) || !given)
		given = new_string(typed);
	return setting_accept(setting, given, value, err);
}

static bool in_range(const struct setting *setting, int64_t number)
{
	return number >= setting->min && (!setting->max || number <= setting->max);
}

static char *choices_text(const struct setting *setting)
{
	struct buf text = { 0 };

	for (const char *const *choice = setting->choices; *choice; choice++)
		buf_addf(&text, "%s%s", !text.len ? "" : choice[1] ? ", " : " or ", *choice);
	return buf_detach(&text);
}

static bool accept_choice(const struct setting *setting, struct span text, json_object **value,
			  struct error *err)
{
	for (const char *const *choice = setting->choices; *choice; choice++)
		if (span_equals_nocase(text, *choice)) {
			*value = new_string(span_of(*choice));
			return true;
		}

	AUTO_FREE char *valid = choices_text(setting);

	return fail(err, ERROR_VALIDATION, "must be %s", valid);
}

static bool check_size(const struct setting *setting, json_object *given, struct error *err)
{
	int64_t bytes;

	if (!size_parse(json_object_get_string(given), &bytes, err))
		return false;
	if (in_range(setting, bytes))
		return true;

	AUTO_FREE char *max = size_text(setting->max);

	return fail(err, ERROR_VALIDATION, "must be above 0, and at most %s", max);
}

static bool check_duration(const struct setting *setting, const char *text, struct error *err)
{
	AUTO_FREE char *max = duration_text(setting->max);
	int64_t ms;

	return duration_parse(text, &ms, err) &&
	       (in_range(setting, ms) ||
		fail(err, ERROR_VALIDATION,
		     ms < setting->min ? "must be above 0" : "must be at most %s", max));
}

/* Puts a list of choices in the table's order and spelling. */
static bool sort_choices(const struct setting *setting, json_object **list, struct error *err)
{
	AUTO(json) json_object *given = TAKE(*list);
	AUTO_FREE char *valid = choices_text(setting);

	*list = json_new_array();
	for (const char *const *choice = setting->choices; *choice; choice++)
		for (size_t i = 0; i < json_length(given); i++)
			if (span_equals_nocase(span_of(json_string_at(given, i)), *choice)) {
				json_append(*list, new_string(span_of(*choice)));
				break;
			}
	return json_length(*list) == json_length(given) ||
	       fail(err, ERROR_VALIDATION, "must list only %s, each once", valid);
}

static bool accept_strings(const struct setting *setting, json_object *given, json_object **value,
			   struct error *err)
{
	AUTO(json) json_object *trimmed = json_new_array();
	bool valid = json_object_is_type(given, json_type_array);

	for (size_t i = 0; valid && i < json_length(given); i++) {
		const char *text = json_string_at(given, i);

		valid = text != NULL;
		json_append(trimmed, new_string(span_trim(span_of(text))));
	}
	if (!valid)
		return fail(err, ERROR_VALIDATION,
			    "must be a JSON array of strings, such as [\"a\", \"b\"]");
	if (setting->choices && !sort_choices(setting, &trimmed, err))
		return false;
	if (setting->may_be_none && json_length(trimmed) == 1 &&
	    strcasecmp(json_string_at(trimmed, 0), "none") == 0)
		json_object_array_del_idx(trimmed, 0, 1);
	*value = json_length(trimmed) || setting->may_be_none ? TAKE(trimmed) : NULL;
	return true;
}

static bool check_type(const struct setting *setting, json_object *given, struct error *err)
{
	const char *text = json_as_string(given);

	switch (setting->type) {
	case SETTING_INTEGER:
		if (setting->max && json_object_get_int64(given) > setting->max)
			return fail(err, ERROR_VALIDATION, "must be at most %" PRId64,
				    setting->max);
		return (json_object_is_type(given, json_type_int) &&
			in_range(setting, json_object_get_int64(given))) ||
		       fail(err, ERROR_VALIDATION, "must be an integer, %" PRId64 " or more",
			    setting->min);
	case SETTING_BOOLEAN:
		return json_object_is_type(given, json_type_boolean) ||
		       fail(err, ERROR_VALIDATION, "must be true or false");
	case SETTING_DURATION:
		return check_duration(setting, text, err);
	case SETTING_SIZE:
		return check_size(setting, given, err);
	case SETTING_ARRAY:
		return json_object_is_type(given, json_type_array) ||
		       fail(err, ERROR_VALIDATION, "must be a JSON array");
	case SETTING_OBJECT:
		return json_object_is_type(given, json_type_object) ||
		       fail(err, ERROR_VALIDATION, "must be a JSON object");
	default:
		return text || fail(err, ERROR_VALIDATION, "must be a string");
	}
}

static bool is_empty_container(json_object *given)
{
	if (json_object_is_type(given, json_type_object))
		return json_object_object_length(given) == 0;
	return json_object_is_type(given, json_type_array) && json_length(given) == 0;
}

bool setting_accept(const struct setting *setting, json_object *given, json_object **value,
		    struct error *err)
{
	const char *text = json_as_string(given);
	struct span trimmed = span_trim(span_of(text));

	*value = NULL;
	if (!given || (text && trimmed.len == 0))
		return true;
	if (setting->type == SETTING_CHOICE && json_object_is_type(given, json_type_boolean))
		trimmed = span_of(json_object_get_boolean(given) ? "on" : "off");
	if (setting->type == SETTING_CHOICE)
		return accept_choice(setting, trimmed, value, err);
	if (setting->type == SETTING_WORDS || setting->type == SETTING_STRINGS)
		return accept_strings(setting, given, value, err);
	if (!check_type(setting, given, err))
		return false;
	if (!is_empty_container(given))
		*value = text ? new_string(trimmed) : json_object_get(given);
	return true;
}

bool setting_admit(const struct setting *setting, json_object *value, struct error *err)
{
	if (value && setting->secret && !setting->is_per_site)
		keys_note_secrets(value, true);
	return !value || !setting->check || setting->checked_at_use || setting->check(value, err);
}

int64_t setting_number(const struct setting *setting, json_object *value)
{
	const char *const *ranking = setting->ranking ?: setting->choices;
	const char *text = json_as_string(value);
	int64_t number = 0;
	struct error impossible = { 0 };

	if (!text)
		return json_object_get_int64(value);
	if (setting->type == SETTING_CHOICE)
		while (!span_equals(span_of(text), ranking[number]))
			number++;
	else if (!(setting->type == SETTING_SIZE ? size_parse : duration_parse)(text, &number,
										&impossible))
		abort();
	return number;
}
