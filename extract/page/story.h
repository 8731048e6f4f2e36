/*
 * The short lines that a page shows around its story, where a byline or a date would stand. What
 * belongs to others is left out: comments, teasers, captions and the site's frame.
 */
#pragma once

#include "extract/page/html_page.h"

#define STORY_PIECES_MAX 256

/* In the order of their worth. */
enum story_place { BELOW_HEADLINE, ABOVE_HEADLINE, BELOW_TEXT, STORY_PLACES };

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

/* The text of one node. A space joins it to the next in its line. */
struct piece {
	struct span text, line;
	struct span datetime; /* of the time element that it lies in */
	unsigned roles;
	enum story_place place;
};

struct story {
	struct piece pieces[STORY_PIECES_MAX];
	size_t count;
	struct buf text; /* that the pieces point into */
};

void story_read(struct story *story, const struct html_page *page);
void story_release(struct story *story);
DEFINE_AUTO_RELEASE(story)

/* What stands before a place in a piece: in its line or, at a line's start, the line before. */
struct span story_before(const struct story *story, const struct piece *piece, const char *place);

/* Whether the element lies in a comment or a review. */
bool story_is_in_comment(const struct node *element);
