#include "base/alloc.h"
#include "ketch/common/suggest.h"
#include "ketch/mcp/tool.h"

static const char *const type_names[] = { "string", "integer", "boolean", "array" };

static bool exists(const struct argument *argument, const struct config *config)
{
	return !argument->needs || config_bool(config, argument->needs);
}

static char *choices_text(const struct argument *argument)
{
	struct buf text = { 0 };

	for (const char *const *choice = argument->choices; *choice; choice++)
		buf_addf(&text, "%s%s", text.len ? "|" : "", *choice);
	return buf_detach(&text);
}

static json_object *schema_of(const struct argument *argument)
{
	AUTO_FREE char *choices = argument->choices ? choices_text(argument) : NULL;
	json_object *schema = json_new_object();

	json_put_string(schema, "type", type_names[argument->type]);
	if (argument->type == ARGUMENT_STRINGS)
		json_put_string(json_put_object(schema, "items"), "type", "string");
	json_put_optional(schema, "description", argument->help ?: choices);
	return schema;
}

json_object *tool_input_schema(const struct tool *tool, const struct config *config)
{
	json_object *schema = json_new_object();
	AUTO(strlist) struct strlist required = { 0 };

	json_put_string(schema, "type", "object");

	json_object *properties = json_put_object(schema, "properties");

	for (const struct argument *argument = tool->arguments; argument->name; argument++) {
		if (exists(argument, config))
			json_put(properties, argument->name, schema_of(argument));
		if (argument->is_required)
			strlist_add(&required, argument->name);
	}
	if (required.count)
		json_put(schema, "required", json_new_strings(&required));
	json_put_bool(schema, "additionalProperties", false);
	return schema;
}

static const struct argument *find(const struct tool *tool, const char *name)
{
	for (const struct argument *argument = tool->arguments; argument->name; argument++)
		if (strcmp(argument->name, name) == 0)
			return argument;
	return NULL;
}

const char *argument_text(const struct tool_call *call, const char *name)
{
	const char *text = json_text(call->arguments, name);

	return *text ? text : NULL;
}

int64_t argument_number(const struct tool_call *call, const char *name)
{
	return json_object_get_int64(json_member(call->arguments, name));
}

bool argument_is_on(const struct tool_call *call, const char *name)
{
	return json_object_get_boolean(json_member(call->arguments, name));
}

struct strlist argument_list(const struct tool_call *call, const char *name)
{
	json_object *array = json_member(call->arguments, name);
	struct strlist list = { 0 };

	for (size_t i = 0; i < json_length(array); i++)
		strlist_add(&list, json_string_at(array, i));
	return list;
}

int argument_choice(const struct tool_call *call, const char *name)
{
	const char *const *choices = find(call->tool, name)->choices;

	for (int i = 0; choices[i]; i++)
		if (span_equals_nocase(span_trim(span_of(argument_text(call, name))), choices[i]))
			return i + 1;
	return 0;
}

int64_t argument_count(const struct tool_call *call, const char *name, int64_t fallback,
		       int64_t most)
{
	int64_t number = argument_number(call, name);

	return MIN(number > 0 ? number : fallback, most);
}

int64_t argument_limit(const struct tool_call *call)
{
	return argument_count(call, "limit", config_number(call->config, "limit"),
			      config_number(call->config, "mcp_max_results"));
}

static bool has_type(json_object *value, enum argument_type type)
{
	switch (type) {
	case ARGUMENT_STRING:
		return json_as_string(value);
	case ARGUMENT_INTEGER:
		return json_object_is_type(value, json_type_int) ||
		       (json_object_is_type(value, json_type_double) &&
			json_object_get_double(value) == (double)json_object_get_int64(value));
	case ARGUMENT_BOOLEAN:
		return json_object_is_type(value, json_type_boolean);
	default:
		for (size_t i = 0; i < json_length(value); i++)
			if (!json_string_at(value, i))
				return false;
		return json_object_is_type(value, json_type_array);
	}
}

static bool fail_as_unknown(const struct tool_call *call, const char *name, struct error *err)
{
	AUTO(strlist) struct strlist names = { 0 };

	for (const struct argument *argument = call->tool->arguments; argument->name; argument++)
		if (exists(argument, call->config))
			strlist_add(&names, argument->name);

	AUTO_FREE char *shown = xstrndup(name, 100), *hint = suggest_among(shown, &names);

	return fail(err, ERROR_VALIDATION, "unknown argument \"%s\"%s", shown, hint);
}

static bool check_one(const struct tool_call *call, const char *name, json_object *value,
		      struct error *err)
{
	const struct argument *argument = find(call->tool, name);

	if (!argument)
		return fail_as_unknown(call, name, err);
	if (value && !has_type(value, argument->type))
		return fail(err, ERROR_VALIDATION, "%s must be of type %s%s", name,
			    type_names[argument->type],
			    argument->type == ARGUMENT_STRINGS ? ", of strings" : "");
	if (!exists(argument, call->config) && json_object_get_boolean(value))
		return fail(err, ERROR_PRECONDITION, "%s is turned off by config %s; leave it out",
			    name, argument->needs);
	if (!argument->choices || !argument_text(call, name) || argument_choice(call, name))
		return true;

	AUTO_FREE char *choices = choices_text(argument);

	return fail(err, ERROR_VALIDATION, "%s must be one of %s", name, choices);
}

/* Whether a policy lets a number stand in for a config key. */
static bool check_lock(const struct tool_call *call, const char *name, const char *setting,
		       struct error *err)
{
	AUTO_FREE char *number = xasprintf("%lld", (long long)argument_number(call, name));

	return argument_number(call, name) <= 0 || call->tool->is_local ||
	       config_permits(call->config, setting, number, err);
}

bool arguments_check(const struct tool_call *call, struct error *err)
{
	if (call->arguments) {
		json_object_object_foreach(call->arguments, name, value)
			if (!check_one(call, name, value, err))
				return false;
	}
	for (const struct argument *argument = call->tool->arguments; argument->name; argument++)
		if (argument->is_required && !argument_text(call, argument->name))
			return fail(err, ERROR_VALIDATION, "%s is required, and cannot be empty",
				    argument->name);
	return check_lock(call, "limit", "limit", err) &&
	       check_lock(call, "max_chars", "mcp_max_chars", err);
}
