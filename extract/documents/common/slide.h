/* The shapes of a slide or a group, which files keep in the order of their stacking. */
#pragma once

#include "extract/documents/common/transcript.h"

struct shape {
	struct node *content;	  /* a block without a parent */
	double start[2], size[2]; /* across and down, in any one unit */
	bool has_place, is_title;
};

struct shapes {
	struct shape *items;
	size_t count, capacity;
};

/* Ignores one that shows nothing. */
void shapes_add(struct shapes *shapes, const struct shape *shape);

/*
 * Moves them into whole->content in the order of reading, titles first, and empties the list.
 * Unless `whole` has a place, it gets the one that they take up.
 */
void shapes_finish(struct shapes *shapes, struct shape *whole);

/* Each adds a block without a parent as a quote under a label, unless it is blank. */
void slide_add_notes(struct transcript *t, struct node *slide, struct node *notes);
void slide_add_comment(struct transcript *t, struct node *slide, struct span author,
		       struct node *comment);

/* Adds a slide to the body, or counts it as hidden. */
void slide_deliver(struct transcript *t, struct node *slide, bool is_hidden);
