#include "ketch/options/option.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/quantity.h"

static const struct option *count_down(const struct option *table, enum adapter adapter,
				       size_t *left)
{
	for (const struct option *row = table; row && (row->name || row->rows); row++) {
		bool is_offered = adapter == ADAPTER_MCP ? row->mcp.is_offered : row->help != NULL;
		const struct option *found =
			is_offered && (*left)-- == 0 ? row : count_down(row->rows, adapter, left);

		if (found)
			return found;
	}
	return NULL;
}

const struct option *option_at(const struct option *table, enum adapter adapter, size_t index)
{
	return count_down(table, adapter, &index);
}

struct spelling option_spell(const struct option *option, enum adapter adapter)
{
	bool is_flag = adapter == ADAPTER_CLI;
	struct spelling spelling;

	snprintf(spelling.text, sizeof(spelling.text), "%s%s", is_flag ? "--" : "",
		 (is_flag ? NULL : option->mcp.name) ?: option->name);
	for (char *dash = spelling.text; !is_flag && (dash = strchr(dash, '-'));)
		*dash = '_';
	return spelling;
}

static const struct option *given_find_option(const struct given *given, const char *name)
{
	const struct option *option;

	FOR_EACH_OPTION(option, given->table, given->adapter)
	if (strcmp(option->name, name) == 0)
		break;
	return option;
}

void given_release(struct given *given)
{
	for (size_t i = 0; i < given->count; i++)
		free(given->items[i].text);
	free(given->items);
}

static bool read_choice(const struct option *option, enum adapter adapter, struct span text,
			int64_t *place, struct error *err)
{
	AUTO(strlist) struct strlist names = { 0 };

	for (*place = 1; option->choices[names.count]; ++*place) {
		if (span_equals_nocase(text, option->choices[names.count]))
			return true;
		strlist_add(&names, option->choices[names.count]);
	}

	AUTO_FREE char *valid = strlist_join(&names, adapter == ADAPTER_MCP ? "|" : ", ");

	return fail(err, ERROR_VALIDATION, "must be one of %s", valid);
}

static bool read_integer(const struct option *option, struct span text, int64_t *number,
			 struct error *err)
{
	*number = option->max;
	if ((option->max_word && span_equals_nocase(text, option->max_word)) ||
	    (span_to_int(text, number) && *number >= option->min &&
	     (!option->max || *number <= option->max)))
		return true;
	if (option->max)
		return fail(err, ERROR_VALIDATION,
			    "must be an integer from %" PRId64 " to %" PRId64 "%s%s", option->min,
			    option->max, option->max_word ? ", or " : "", option->max_word ?: "");
	if (option->min == INT64_MIN)
		return fail(err, ERROR_VALIDATION, "must be an integer");
	return fail(err, ERROR_VALIDATION, "must be an integer, %" PRId64 " or more", option->min);
}

static bool read_number(const struct option *option, enum adapter adapter, const char *text,
			int64_t *number, struct error *err)
{
	struct span trimmed = span_trim(span_of(text));
	bool is_on;

	switch (option->type) {
	case OPTION_SWITCH:
		if (!span_to_bool(trimmed, &is_on))
			return fail(err, ERROR_VALIDATION, "must be true or false");
		*number = is_on;
		return true;
	case OPTION_INTEGER:
		return read_integer(option, trimmed, number, err);
	case OPTION_CHOICE:
		return read_choice(option, adapter, trimmed, number, err);
	case OPTION_DURATION:
		return duration_parse(text, number, err);
	default:
		return true;
	}
}

bool given_add(struct given *given, const struct option *option, const char *text,
	       struct error *err)
{
	int64_t number = 0;

	if (!read_number(option, given->adapter, text, &number, err))
		return false;
	given->items = xgrow(given->items, &given->capacity, given->count, sizeof(*given->items));
	given->items[given->count++] = (struct given_option){
		option, xstrdup(option->type == OPTION_CHOICE ? option->choices[number - 1] : text),
		number
	};
	return true;
}

static const struct given_option *last_given(const struct given *given, const char *name)
{
	for (size_t i = given->count; i-- > 0;)
		if (strcmp(given->items[i].option->name, name) == 0)
			return &given->items[i];
	return NULL;
}

const char *given_text(const struct given *given, const char *name)
{
	const struct given_option *item = last_given(given, name);

	return item ? item->text : NULL;
}

const char *given_value(const struct given *given, const char *name)
{
	const char *text = given_text(given, name);

	return text && *text ? text : NULL;
}

int64_t given_number(const struct given *given, const char *name)
{
	const struct given_option *item = last_given(given, name);
	const struct option *option = item ? NULL : given_find_option(given, name);

	if (item)
		return item->number;
	return option ? option->fallback : 0;
}

bool given_is_on(const struct given *given, const char *name)
{
	const struct given_option *item = last_given(given, name);

	return item && item->number;
}

struct strlist given_list(const struct given *given, const char *name)
{
	struct strlist values = { 0 };

	for (size_t i = 0; i < given->count; i++)
		if (strcmp(given->items[i].option->name, name) == 0)
			strlist_add(&values, given->items[i].text);
	return values;
}

static const char given_key;

void given_bind(struct task_binding *binding, const struct given *given)
{
	task_bind(binding, &given_key, (void *)given);
}

bool option_is_offered(const char *name)
{
	const struct given *given = task_bound(&given_key);

	return given && given_find_option(given, name);
}

struct spelling option_spelling(const char *name)
{
	const struct given *given = task_bound(&given_key);
	const struct option *option = given ? given_find_option(given, name) : NULL;

	return option_spell(option ?: &(struct option){ name },
			    given ? given->adapter : ADAPTER_CLI);
}
