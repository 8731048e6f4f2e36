/* What an element's tag, role and names say that it is for. */
#pragma once

#include "extract/html/tree.h"

enum mark {
	/* Declared by a tag, a role or microdata. */
	MARK_NAV = 1ULL << 0,
	MARK_HEADER = 1ULL << 1,
	MARK_FOOTER = 1ULL << 2,
	MARK_ASIDE = 1ULL << 3,
	MARK_MAIN = 1ULL << 4,
	MARK_ARTICLE = 1ULL << 5,
	MARK_FORM = 1ULL << 6,
	MARK_DIALOG = 1ULL << 7,
	MARK_FIGURE = 1ULL << 8,
	MARK_QUOTE = 1ULL << 9,
	MARK_LIST = 1ULL << 10,
	MARK_TABLE = 1ULL << 11,
	MARK_HEADING = 1ULL << 12,
	MARK_ALERT = 1ULL << 13,

	/* Suggested by a word in a class or an id. */
	NAMED_MENU = 1ULL << 14,
	NAMED_HEADER = 1ULL << 15,
	NAMED_FOOTER = 1ULL << 16,
	NAMED_SIDEBAR = 1ULL << 17,
	NAMED_CONTENTS = 1ULL << 18,
	NAMED_BODY = 1ULL << 19,
	NAMED_POST = 1ULL << 20,
	NAMED_COMMENT = 1ULL << 21,
	NAMED_REVIEW = 1ULL << 22,
	NAMED_RELATED = 1ULL << 23,
	NAMED_SHARE = 1ULL << 24,
	NAMED_NOTICE = 1ULL << 25,
	NAMED_PROMOTION = 1ULL << 26,
	NAMED_AUTHOR = 1ULL << 27,
	NAMED_DETAILS = 1ULL << 28,
	NAMED_CARD = 1ULL << 29,
	NAMED_CAPTION = 1ULL << 30,
	NAMED_NOTE = 1ULL << 31,
	NAMED_FORUM = 1ULL << 32,
	NAMED_SUMMARY = 1ULL << 33,
	NAMED_TEASER = 1ULL << 34,
	NAMED_WIDGET = 1ULL << 35,
	NAMED_SIGNATURE = 1ULL << 36,
	NAMED_TITLE = 1ULL << 37,
	NAMED_ITEM = 1ULL << 38,
	NAMED_TEXT = 1ULL << 39,
	NAMED_STORY = 1ULL << 40,
	NAMED_SHOP = 1ULL << 41,
	NAMED_CONTROL = 1ULL << 42,
	NAMED_FOLD = 1ULL << 43,
	NAMED_MEDIA = 1ULL << 44,
	NAMED_SPECIFICATION = 1ULL << 45,
	NAMED_PRODUCT = 1ULL << 46,
	NAMED_REFERENCE = 1ULL << 47,
};

#define MARK_COUNT 48
#define MARKS_OF_CLUTTER                                                                           \
	(NAMED_COMMENT | NAMED_RELATED | NAMED_SHARE | NAMED_NOTICE | NAMED_PROMOTION)

struct role {
	uint64_t marks;
	uint32_t first_class; /* a hash of its letters, or 0 */
};

/* A page uses the same few class attributes again and again. All zeros is an empty cache. */
#define NAME_CACHE_BITS 8
struct name_cache {
	struct name_cache_entry {
		uint64_t hash;
		struct role role;
	} entries[1 << NAME_CACHE_BITS];
};

/* Builds the table behind role_of(). Later calls do nothing. */
void marks_init(void);

struct role role_of(const struct node *element, struct name_cache *cache);
