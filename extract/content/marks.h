/* What an element's tag, role and names say that it is for. */
#pragma once

#include "extract/html/tree.h"

enum mark {
	/* Declared by a tag, a role or microdata. */
	MARK_NAV = 1 << 0,
	MARK_HEADER = 1 << 1,
	MARK_FOOTER = 1 << 2,
	MARK_ASIDE = 1 << 3,
	MARK_MAIN = 1 << 4,
	MARK_ARTICLE = 1 << 5,
	MARK_FORM = 1 << 6,
	MARK_DIALOG = 1 << 7,
	MARK_FIGURE = 1 << 8,
	MARK_QUOTE = 1 << 9,
	MARK_LIST = 1 << 10,
	MARK_TABLE = 1 << 11,
	MARK_HEADING = 1 << 12,

	/* Suggested by a word in a class or an id. */
	NAMED_MENU = 1 << 13,
	NAMED_HEADER = 1 << 14,
	NAMED_FOOTER = 1 << 15,
	NAMED_SIDEBAR = 1 << 16,
	NAMED_CONTENTS = 1 << 17,
	NAMED_BODY = 1 << 18,
	NAMED_POST = 1 << 19,
	NAMED_COMMENT = 1 << 20,
	NAMED_REVIEW = 1 << 21,
	NAMED_RELATED = 1 << 22,
	NAMED_SHARE = 1 << 23,
	NAMED_NOTICE = 1 << 24,
	NAMED_PROMOTION = 1 << 25,
	NAMED_AUTHOR = 1 << 26,
	NAMED_DETAILS = 1 << 27,
	NAMED_CARD = 1 << 28,
	NAMED_CAPTION = 1 << 29,
	NAMED_NOTE = 1 << 30,
	NAMED_FORUM = 1U << 31,
};

#define MARK_COUNT 32
#define MARKS_OF_CLUTTER                                                                           \
	(NAMED_COMMENT | NAMED_RELATED | NAMED_SHARE | NAMED_NOTICE | NAMED_PROMOTION)

struct role {
	uint32_t marks;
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
