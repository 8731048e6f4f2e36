#include "ipc/draft.h"

#include "base/limits.h"

static const struct field draft_part_fields[] = {
	FIELD_INT(struct draft_part, kind, .max = DRAFT_WHOLE),
	FIELD_BYTES(struct draft_part, text, .max = BODY_MAX_BYTES),
	FIELD_TEXT(struct draft_part, label, .max = BODY_MAX_BYTES),
	FIELD_TEXT(struct draft_part, link, .max = BODY_MAX_BYTES),
	FIELD_BOOL(struct draft_part, is_base64),
	FIELD_INT(struct draft_part, first_line, .max = INT64_MAX),
	FIELD_INT(struct draft_part, last_line, .max = INT64_MAX),
};
DEFINE_RECORD(draft_part);

static const struct field draft_fields[] = {
	FIELD_STRING(struct draft, url, .max = URL_MAX_BYTES),
	FIELD_RECORDS(struct draft, parts, draft_part, .max_count = DRAFT_PARTS_MAX),
};
DEFINE_RECORD(draft);
