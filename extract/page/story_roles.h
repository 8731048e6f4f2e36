/* What tags and names say of the text around a story. */
#pragma once

#include "extract/html/tree.h"

/* A box with more text is no byline or teaser, whatever its name. */
#define CARD_MAX_BYTES 500

/* What the elements around a piece of text say that it is. */
enum story_role {
	ROLE_BYLINE = 1 << 0, /* has to do with the author */
	ROLE_NAME = 1 << 1,   /* is the author's name */
	ROLE_DATE = 1 << 2,
	ROLE_PUBLISHED = 1 << 3,
	ROLE_UPDATED = 1 << 4,
	ROLE_DETAILS = 1 << 5, /* of the story, of whatever kind */
	ROLE_LINK = 1 << 6,
	ROLE_HEADING = 1 << 7,
	ROLE_CELL = 1 << 8,
	ROLE_FOREIGN = 1 << 9, /* so it gives no pieces */
	ROLE_COMMENTS = 1 << 10,
	ROLE_ASIDE = 1 << 11,
	ROLE_TOPIC = 1 << 12, /* a category or a description, though it lies in a byline */
};

/* The element's own roles, given those of the elements around it. */
unsigned story_roles_of(const struct node *element, unsigned outer);
/* Whether the element lies in a comment or a review. */
bool story_is_in_comment(const struct node *element);
