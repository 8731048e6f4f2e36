#include "ipc/libraries.h"

#include "base/limits.h"

#define NAME_MAX_BYTES (2 * URL_MAX_BYTES)

static const struct field library_entry_fields[] = {
	FIELD_STRING(struct library_entry, name, .max = NAME_MAX_BYTES, .required = true),
	FIELD_STRING(struct library_entry, root, .max = NAME_MAX_BYTES, .required = true),
	FIELD_STRING(struct library_entry, seed, .max = NAME_MAX_BYTES, .required = true),
	FIELD_BOOL(struct library_entry, is_complete),
	FIELD_INT(struct library_entry, indexed_at_ms, .max = INT64_MAX / 2),
	FIELD_INT(struct library_entry, pages, .max = INT64_MAX),
};
DEFINE_RECORD(library_entry);

static const struct field library_put_fields[] = {
	FIELD_RECORD(struct library_put, entry, library_entry),
	FIELD_STRING(struct library_put, key, .max = PAGE_KEY_BYTES),
	FIELD_INT(struct library_put, drops_before_ms, .max = INT64_MAX),
};
DEFINE_RECORD(library_put);

static const struct field library_get_fields[] = {
	FIELD_STRING(struct library_get, name, .max = NAME_MAX_BYTES),
	FIELD_BOOL(struct library_get, wants_keys),
};
DEFINE_RECORD(library_get);

static const struct field library_list_fields[] = {
	FIELD_RECORDS(struct library_list, entries, library_entry, .max_count = LIBRARIES_MAX),
	FIELD_BYTES(struct library_list, keys, .max = PAGE_KEYS_MAX_BYTES),
};
DEFINE_RECORD(library_list);

static const struct field library_remove_fields[] = {
	FIELD_STRING(struct library_remove, name, .max = NAME_MAX_BYTES, .required = true),
};
DEFINE_RECORD(library_remove);
