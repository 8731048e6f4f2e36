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
};

#define MARK_COUNT 31
#define MARKS_OF_CLUTTER                                                                           \
	(NAMED_COMMENT | NAMED_RELATED | NAMED_SHARE | NAMED_NOTICE | NAMED_PROMOTION)

/* Builds the table behind the two below. Later calls do nothing. */
void marks_init(void);

/* Unless first_name is NULL, sets it to a number for the first word of the class, or to 0. */
uint32_t marks_of_element(const struct node *element, uint64_t *first_name);

/* What a short text such as "Related posts" announces, if it is English. */
uint32_t marks_of_label(struct span text);
