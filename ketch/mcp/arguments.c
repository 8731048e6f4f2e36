/* An operation's options as the arguments of a tool: their schema, and their values. */
#include <inttypes.h>

#include "base/alloc.h"
#include "ketch/common/suggest.h"
#include "ketch/mcp/tool.h"

#define NAME_SHOWN_BYTES 100

static const char *const type_names[] = {
	[OPTION_SWITCH] = "boolean",  [OPTION_STRING] = "string", [OPTION_INTEGER] = "integer",
	[OPTION_DURATION] = "string", [OPTION_CHOICE] = "string", [OPTION_LIST] = "array",
	[OPTION_OPTIONAL] = "array",
};

static bool is_array(const struct option *option)
{
	return option->type == OPTION_LIST || option->type == OPTION_OPTIONAL;
}

static bool exists(const struct option *option, const struct config *config)
{
	return !option->mcp.needs || config_bool(config, option->mcp.needs);
}

static json_object *schema_of(const struct option *option)
{
	json_object *schema = json_new_object();
	AUTO(buf) struct buf choices = { 0 };

	for (const char *const *choice = option->choices; choice && *choice; choice++)
		buf_addf(&choices, "%s%s", choices.len ? "|" : "", *choice);
	json_put_string(schema, "type", type_names[option->type]);
	if (is_array(option))
		json_put_string(json_put_object(schema, "items"), "type", "string");
	json_put_optional(schema, "description", option->mcp.help ?: choices.data);
	return schema;
}

json_object *tool_input_schema(const struct tool *tool, const struct config *config)
{
	json_object *schema = json_new_object();
	AUTO(strlist) struct strlist required = { 0 };
	const struct option *option;

	json_put_string(schema, "type", "object");

	json_object *properties = json_put_object(schema, "properties");

	FOR_EACH_OPTION(option, tool->options, ADAPTER_MCP)
	{
		struct spelling name = option_spell(option, ADAPTER_MCP);

		if (exists(option, config))
			json_put(properties, name.text, schema_of(option));
		if (option->mcp.is_required)
			strlist_add(&required, name.text);
	}
	if (required.count)
		json_put(schema, "required", json_new_strings(&required));
	json_put_bool(schema, "additionalProperties", false);
	return schema;
}

static const struct option *find(const struct tool_call *call, const char *name, struct error *err)
{
	AUTO(strlist) struct strlist names = { 0 };
	const struct option *option;

	FOR_EACH_OPTION(option, call->tool->options, ADAPTER_MCP)
	{
		struct spelling spelling = option_spell(option, ADAPTER_MCP);

		if (strcmp(spelling.text, name) == 0)
			return option;
		if (exists(option, call->config))
			strlist_add(&names, spelling.text);
	}

	AUTO_FREE char *shown = xstrndup(name, NAME_SHOWN_BYTES),
		       *hint = suggest_among(shown, &names);

	error_set(err, ERROR_VALIDATION, "unknown argument \"%s\"%s", shown, hint);
	return NULL;
}

static bool has_type(json_object *value, const struct option *option)
{
	for (size_t i = 0; i < json_length(value); i++)
		if (!json_string_at(value, i))
			return false;
	if (is_array(option))
		return json_object_is_type(value, json_type_array);
	if (option->type == OPTION_SWITCH)
		return json_object_is_type(value, json_type_boolean);
	if (option->type != OPTION_INTEGER)
		return json_as_string(value);
	return json_object_is_type(value, json_type_int) ||
	       (json_object_is_type(value, json_type_double) &&
		json_object_get_double(value) == (double)json_object_get_int64(value));
}

static int64_t most_of(const struct option *option)
{
	return option->mcp.max ?: option->max ?: INT64_MAX;
}

/* As a person would have typed it. */
static struct strlist texts_of(json_object *value, const struct option *option)
{
	int64_t number = json_object_get_int64(value);
	struct strlist texts = { 0 };

	for (size_t i = 0; i < json_length(value); i++)
		strlist_add(&texts, json_string_at(value, i));
	if (option->type == OPTION_OPTIONAL && texts.count) {
		AUTO(strlist) struct strlist items = TAKE(texts);

		strlist_add_owned(&texts, strlist_join(&items, ","));
	} else if (option->type == OPTION_INTEGER) {
		if (number > 0 || option->mcp.takes_zero)
			strlist_addf(&texts, "%" PRId64, MIN(number, most_of(option)));
	} else if (!is_array(option) && json_object_get_boolean(value)) {
		strlist_add(&texts, json_object_get_string(value));
	}
	return texts;
}

static bool read_one(struct tool_call *call, const char *name, json_object *value,
		     struct error *err)
{
	const struct option *option = find(call, name, err);

	if (!option || !value)
		return option != NULL;
	if (!has_type(value, option))
		return fail(err, ERROR_VALIDATION, "%s must be of type %s%s", name,
			    type_names[option->type], is_array(option) ? ", of strings" : "");

	AUTO(strlist) struct strlist texts = texts_of(value, option);

	if (texts.count && !exists(option, call->config))
		return fail(err, ERROR_PRECONDITION, "%s is turned off by config %s; leave it out",
			    name, option->mcp.needs);
	for (size_t i = 0; i < texts.count; i++)
		if (!given_add(&call->given, option, texts.items[i], err))
			return fail(err, err->kind, "%s %s", name, err->message);
	if (option->type == OPTION_INTEGER && json_object_get_int64(value) > most_of(option))
		tool_warn_of_lowering(call, name, most_of(option));
	return !option->mcp.locked_by ||
	       config_permits(call->config, option->mcp.locked_by,
			      given_text(&call->given, option->name), err);
}

bool arguments_read(struct tool_call *call, struct error *err)
{
	const struct option *option;

	if (call->arguments) {
		json_object_object_foreach(call->arguments, name, value)
			if (!read_one(call, name, value, err))
				return false;
	}
	FOR_EACH_OPTION(option, call->tool->options, ADAPTER_MCP)
	if (option->mcp.is_required && !given_text(&call->given, option->name))
		return fail(err, ERROR_VALIDATION, "%s is required, and cannot be empty",
			    option_spell(option, ADAPTER_MCP).text);
	return true;
}
