/*
 * The short lines that a page shows around its story, where a byline or a date would stand. What
 * belongs to others is left out: comments, teasers, captions and the site's frame.
 */
#pragma once

#include "extract/page/html_page.h"
#include "extract/page/story_roles.h"

#define STORY_PIECES_MAX 256

/* In the order of their worth. */
enum story_place { BELOW_HEADLINE, ABOVE_HEADLINE, BELOW_TEXT, STORY_PLACES };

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
