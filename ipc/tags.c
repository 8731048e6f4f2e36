#include "ipc/tags.h"

#include "base/packed.h"

void bookmark_pack(struct buf *list, const struct bookmark *bookmark)
{
	packed_add(list, bookmark->tag);
	packed_add(list, bookmark->url);
	packed_add(list, bookmark->title);
	packed_add(list, bookmark->description);
	packed_add(list, bookmark->key);
	packed_add_number(list, bookmark->tagged_at);
}

bool bookmark_unpack(struct span *rest, struct bookmark *bookmark)
{
	return packed_next(rest, &bookmark->tag) && packed_next(rest, &bookmark->url) &&
	       packed_next(rest, &bookmark->title) && packed_next(rest, &bookmark->description) &&
	       packed_next(rest, &bookmark->key) &&
	       packed_next_number(rest, &bookmark->tagged_at) &&
	       bookmark->tagged_at <= TAGGED_AT_MAX;
}

static const struct field bookmarks_put_fields[] = {
	FIELD_BOOL(struct bookmarks_put, keeps_newer),
	FIELD_TEXT(struct bookmarks_put, bookmarks, .max = TAGS_LIST_MAX_BYTES),
};
DEFINE_RECORD(bookmarks_put);

static const struct field tag_get_fields[] = {
	FIELD_STRING(struct tag_get, tag, .max = TAG_MAX_BYTES, .required = true),
	FIELD_INT(struct tag_get, limit, .max = INT64_MAX),
};
DEFINE_RECORD(tag_get);

static const struct field tag_contents_fields[] = {
	FIELD_INT(struct tag_contents, entries, .max = INT64_MAX),
	FIELD_BYTES(struct tag_contents, keys, .max = TAGS_LIST_MAX_BYTES),
	FIELD_TEXT(struct tag_contents, bookmarks, .max = TAGS_LIST_MAX_BYTES),
};
DEFINE_RECORD(tag_contents);

static const struct field tag_remove_fields[] = {
	FIELD_STRING(struct tag_remove, tag, .max = TAG_MAX_BYTES, .required = true),
	FIELD_TEXT(struct tag_remove, urls, .max = TAGS_LIST_MAX_BYTES),
};
DEFINE_RECORD(tag_remove);

static const struct field tag_removal_fields[] = {
	FIELD_INT(struct tag_removal, removed, .max = INT64_MAX),
	FIELD_TEXT(struct tag_removal, missing, .max = TAGS_LIST_MAX_BYTES),
};
DEFINE_RECORD(tag_removal);

static const struct field tags_list_fields[] = {
	FIELD_BOOL(struct tags_list, verifies),
};
DEFINE_RECORD(tags_list);

static const struct field tags_survey_fields[] = {
	FIELD_INT(struct tags_survey, tags, .max = INT64_MAX),
	FIELD_INT(struct tags_survey, entries, .max = INT64_MAX),
	FIELD_TEXT(struct tags_survey, names, .max = TAGS_LIST_MAX_BYTES),
};
DEFINE_RECORD(tags_survey);
