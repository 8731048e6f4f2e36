#include "ipc/record.h"

#include "base/alloc.h"
#include "base/limits.h"
#include "base/utf8.h"

#define BULK_MAX_BYTES (3 * BODY_MAX_BYTES)

#define FOR_EACH_FIELD(field, type)                                                                \
	for (const struct field *(field) = (type)->fields;                                         \
	     (field) && (field) != (type)->fields + (type)->field_count; (field)++)

static void *member_of(const void *record, const struct field *field)
{
	return (char *)record + field->offset;
}

static void *item_of(const struct records *records, const struct field *field, size_t index)
{
	return (char *)records->items + index * field->type->size;
}

void *records_add(struct records *records, size_t item_size)
{
	size_t count = records->count++;

	/* Doubling at each power of two needs no stored capacity. */
	if ((count & (count - 1)) == 0)
		records->items = xreallocarray(records->items, count * 2, item_size);
	return memset((char *)records->items + count * item_size, 0, item_size);
}

void records_release(struct records *records, const struct record_type *type)
{
	for (size_t i = 0; i < records->count; i++)
		record_release(type, (char *)records->items + i * type->size);
	free(records->items);
	*records = (struct records){ 0 };
}

void bulk_release(struct bulk *bulk)
{
	free(bulk->items);
	*bulk = (struct bulk){ 0 };
}

static void bulk_add(struct bulk *bulk, struct buf *buf, size_t size, const struct field *field)
{
	bulk->items = xgrow(bulk->items, &bulk->capacity, bulk->count, sizeof(*bulk->items));
	bulk->items[bulk->count++] = (struct bulk_item){ buf, size, field };
	bulk->total_size += size;
}

bool bulk_check(const struct bulk *bulk, struct error *err)
{
	for (size_t i = 0; i < bulk->count; i++) {
		const struct bulk_item *item = &bulk->items[i];

		if (item->buf->len != item->size ||
		    (item->field->kind == KIND_TEXT && !utf8_is_valid(buf_span(item->buf))))
			return fail(err, ERROR_INTERNAL, "bad field %s", item->field->name);
	}
	return true;
}

static json_object *encode_string(const char *text)
{
	struct span span = span_of(text);

	return utf8_is_valid(span) ? allocated(json_object_new_string(text)) : json_new_text(span);
}

static json_object *encode_record(const struct field *field, const void *record, struct bulk *bulk)
{
	json_object *object = json_new_object();

	record_encode(field->type, record, object, bulk);
	return object;
}

static json_object *encode_list(const struct field *field, void *member, struct bulk *bulk)
{
	const struct strlist *strings = member;
	const struct records *records = member;
	size_t count = field->kind == KIND_STRINGS ? strings->count : records->count;
	json_object *array = count ? json_new_array() : NULL;

	for (size_t i = 0; i < count; i++)
		json_append(array,
			    field->kind == KIND_STRINGS
				    ? encode_string(strings->items[i])
				    : encode_record(field, item_of(records, field, i), bulk));
	return array;
}

static json_object *encode_number(int64_t number)
{
	return number ? allocated(json_object_new_int64(number)) : NULL;
}

/* NULL for a zero value. */
static json_object *encode_field(const struct field *field, void *member, struct bulk *bulk)
{
	struct buf *buf = member;

	switch (field->kind) {
	case KIND_BOOL:
		return *(bool *)member ? allocated(json_object_new_boolean(true)) : NULL;
	case KIND_STATE:
		return (*(unsigned *)member & field->mask) == field->state
			       ? allocated(json_object_new_boolean(true))
			       : NULL;
	case KIND_INT:
		return encode_number(*(int64_t *)member);
	case KIND_STRING:
		return *(char **)member ? encode_string(*(char **)member) : NULL;
	case KIND_BYTES:
	case KIND_TEXT:
		if (buf->len)
			bulk_add(bulk, buf, buf->len, field);
		return encode_number((int64_t)buf->len);
	case KIND_RECORD:
		return encode_record(field, member, bulk);
	case KIND_STRINGS:
	case KIND_RECORDS:
		return encode_list(field, member, bulk);
	}
	abort();
}

void record_encode(const struct record_type *type, const void *record, json_object *object,
		   struct bulk *bulk)
{
	FOR_EACH_FIELD(field, type) {
		json_object *value = encode_field(field, member_of(record, field), bulk);

		if (value)
			json_put(object, field->name, value);
	}
}

static bool decode_number(const struct field *field, json_object *value, int64_t *number)
{
	*number = json_object_get_int64(value);
	return json_object_is_type(value, json_type_int) && *number >= field->min &&
	       *number <= field->max;
}

static char *decode_string(const struct field *field, json_object *value)
{
	const char *text = json_as_string(value);
	struct span span = span_of(text);

	return text && span.len <= (size_t)field->max && utf8_is_valid(span) ? xstrdup(text) : NULL;
}

static bool decode_list(const struct field *field, void *member, json_object *array,
			struct bulk *bulk, struct error *err)
{
	size_t count = json_length(array);

	if (!json_object_is_type(array, json_type_array) || count == 0 || count > field->max_count)
		return false;
	/* All at once, because the bulk list points into them. */
	for (size_t i = 0; field->kind == KIND_RECORDS && i < count; i++)
		records_add(member, field->type->size);
	for (size_t i = 0; i < count; i++) {
		json_object *value = json_object_array_get_idx(array, i);

		if (field->kind == KIND_RECORDS) {
			if (!record_decode(field->type, item_of(member, field, i), value, bulk,
					   err))
				return false;
			continue;
		}

		char *text = decode_string(field, value);

		if (!text)
			return false;
		strlist_add_owned(member, text);
	}
	return true;
}

static bool decode_field(const struct field *field, void *member, json_object *value,
			 struct bulk *bulk, struct error *err)
{
	int64_t size;

	switch (field->kind) {
	case KIND_BOOL:
		*(bool *)member = json_object_get_boolean(value);
		return json_object_is_type(value, json_type_boolean);
	case KIND_STATE:
		if (json_object_get_boolean(value))
			*(unsigned *)member = (*(unsigned *)member & ~field->mask) | field->state;
		return json_object_is_type(value, json_type_boolean);
	case KIND_INT:
		return decode_number(field, value, member);
	case KIND_STRING:
		*(char **)member = decode_string(field, value);
		return *(char **)member != NULL;
	case KIND_BYTES:
	case KIND_TEXT:
		if (!decode_number(field, value, &size))
			return false;
		bulk_add(bulk, member, (size_t)size, field);
		return bulk->total_size <= BULK_MAX_BYTES;
	case KIND_RECORD:
		return record_decode(field->type, member, value, bulk, err);
	case KIND_STRINGS:
	case KIND_RECORDS:
		return decode_list(field, member, value, bulk, err);
	}
	abort();
}

bool record_decode(const struct record_type *type, void *record, json_object *object,
		   struct bulk *bulk, struct error *err)
{
	int known = 0;

	if (!json_object_is_type(object, json_type_object))
		return fail(err, ERROR_INTERNAL, "%s is not an object", type->name);
	FOR_EACH_FIELD(field, type) {
		json_object *value = json_member(object, field->name);

		if (!value && (field->required || field->min > 0 || field->kind == KIND_RECORD))
			return fail(err, ERROR_INTERNAL, "missing field %s", field->name);
		if (value && !decode_field(field, member_of(record, field), value, bulk, err))
			return fail(err, ERROR_INTERNAL, "bad field %s", field->name);
		known += value != NULL;
	}
	return known == json_object_object_length(object) ||
	       fail(err, ERROR_INTERNAL, "unknown field in %s", type->name);
}

void record_release(const struct record_type *type, void *record)
{
	FOR_EACH_FIELD(field, type) {
		void *member = member_of(record, field);

		switch (field->kind) {
		case KIND_BOOL:
		case KIND_STATE:
		case KIND_INT:
			break;
		case KIND_STRING:
			free(*(char **)member);
			break;
		case KIND_STRINGS:
			strlist_release(member);
			break;
		case KIND_BYTES:
		case KIND_TEXT:
			buf_release(member);
			break;
		case KIND_RECORD:
			record_release(field->type, member);
			break;
		case KIND_RECORDS:
			records_release(member, field->type);
			break;
		}
	}
	if (type->size)
		memset(record, 0, type->size);
}
