#include "ketch/providers/results.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/providers/cells.h"

#define VALUE(c_type, result, field) (*(__typeof__(c_type) *)((char *)(result) + (field)->offset))

void results_release(struct results *results)
{
	free(results->items);
	strlist_release(&results->strings);
	*results = (struct results){ 0 };
}

const char *results_own(struct results *results, char *text)
{
	strlist_add_owned(&results->strings, text);
	return text;
}

void results_add(struct results *results, const struct result_type *type, struct result result)
{
	FOR_EACH_RESULT_FIELD(field, type) {
		struct buf safe = { 0 };

		if (field->form == AS_INTEGER || field->form == AS_REAL)
			continue;
		(field->form == AS_LINE ? utf8_add_collapsed : utf8_add_safe_text)(
			&safe, span_of(VALUE(const char *, &result, field)));
		VALUE(const char *, &result, field) = results_own(results, buf_detach(&safe));
	}
	result.url = result.url ?: ""; /* a library has none */
	results->type = type;
	results->items = xgrow(results->items, &results->capacity, results->count, sizeof(result));
	results->items[results->count++] = result;
}

static bool is_left_out(const struct result *result, const struct result_field *field)
{
	if (field->form == AS_INTEGER)
		return field->optional && VALUE(int64_t, result, field) <= 0;
	if (field->form == AS_REAL)
		return field->optional && VALUE(double, result, field) <= 0;
	return field->optional && !*VALUE(const char *, result, field);
}

static json_object *field_json(const struct result *result, const struct result_field *field)
{
	AUTO(strlist) struct strlist items = { 0 };
	char digits[32];

	switch (field->form) {
	case AS_INTEGER:
		return allocated(json_object_new_int64(VALUE(int64_t, result, field)));
	case AS_REAL:
		strfromd(digits, sizeof(digits), field->format, VALUE(double, result, field));
		return allocated(json_object_new_double_s(VALUE(double, result, field), digits));
	case AS_LIST:
		strlist_add_split(&items, span_of(VALUE(const char *, result, field)), '\n');
		return json_new_strings(&items);
	default:
		return json_new_text(span_of(VALUE(const char *, result, field)));
	}
}

json_object *results_json(const struct results *results)
{
	json_object *array = json_new_array();

	FOR_EACH_RESULT(result, results) {
		json_object *object = json_new_object();

		FOR_EACH_RESULT_FIELD(field, results->type)
			if (!is_left_out(result, field))
				json_put(object, field->name, field_json(result, field));
		json_append(array, object);
	}
	return array;
}

bool results_from_json(struct results *results, const struct result_type *type, json_object *array)
{
	for (size_t i = 0; i < json_length(array); i++) {
		json_object *object = json_object_array_get_idx(array, i);
		AUTO_FREE char *url = cell_url(json_text(object, "url"));
		struct result result;

		if (!url)
			return false;
		memset(&result, 0, sizeof(result));
		FOR_EACH_RESULT_FIELD(field, type)
			if (field->form == AS_LINE || field->form == AS_TEXT)
				VALUE(const char *, &result, field) =
					json_text(object, field->name);
		results_add(results, type, result);
	}
	return json_object_is_type(array, json_type_array);
}

const char *result_column(const struct result_type *type, const struct result *result,
			  enum result_column column)
{
	FOR_EACH_RESULT_FIELD(field, type)
		if (field->column == column)
			return VALUE(const char *, result, field);
	return "";
}

char *result_title(const struct result_type *type, const struct result *result)
{
	struct buf title = { 0 };

	buf_add_string(&title, result_column(type, result, COLUMN_NAME));
	FOR_EACH_RESULT_FIELD(field, type)
		if (field->in_title && !is_left_out(result, field)) {
			AUTO(json) json_object *value = field_json(result, field);

			buf_addf(&title, "%s%s", field->in_title, json_object_get_string(value));
		}
	return buf_detach(&title);
}
