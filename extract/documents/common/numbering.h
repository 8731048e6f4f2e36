/* Counts the items of a list, and spells their labels as a word processor does. */
#pragma once

#include "extract/documents/common/flow.h"

struct list_level {
	struct span format;  /* by OOXML's name, such as "lowerRoman" or "bullet" */
	struct span pattern; /* "%1.%2" has the numbers of the first two levels */
	int64_t start;
	int64_t kept_levels; /* how many of the levels just above it do not restart it */
	int64_t indent_twips;
	bool is_legal; /* all its numbers are in figures */
};

struct list_count {
	int64_t numbers[LIST_LEVELS];
	bool has_begun[LIST_LEVELS];
};

/* Makes the next item at a level have this number. */
void list_count_restart(struct list_count *count, int64_t level, int64_t number);

/* Counts an item at form->place.level, and sets the form's mark, and its label in `storage`. */
void list_count_item(struct list_count *count, const struct list_level levels[LIST_LEVELS],
		     struct paragraph_form *form, struct buf *storage);

void numeral_add(struct buf *out, struct span format, int64_t number);

static inline int64_t list_level_clamp(int64_t level)
{
	return MIN(MAX(level, 0), LIST_LEVELS - 1);
}
