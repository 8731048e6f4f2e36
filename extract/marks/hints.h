/* What an element's classes and styles say about it. */
#pragma once

#include "extract/common/span_map.h"
#include "extract/html/tree.h"

/* The lowest bits of a set of hints are those of enum look. */
#define HINT(number) (UINT64_C(0x100) << (number))

enum hint {
	HINT_HIDDEN = HINT(0),
	HINT_FADED = HINT(1),	     /* fully transparent, perhaps until it is scrolled to */
	HINT_BLANK_TEXT = HINT(2),   /* its text is unreadable, but a child may set that right */
	HINT_SETS_TEXT = HINT(3),    /* such a child */
	HINT_FOR_SPEECH = HINT(4),   /* hidden, but read out by screen readers */
	HINT_HIDDEN_CLASS = HINT(5), /* hidden, unless another class shows it on wide screens */
	HINT_SETS_DISPLAY = HINT(6),
	HINT_FURNITURE = HINT(7),
	HINT_GUTTER = HINT(8),
	HINT_CODE = HINT(9), /* keeps its white space, or is highlighted */
	HINT_TEX = HINT(10),
	HINT_RENDERED_MATH = HINT(11),
	HINT_TAB_LIST = HINT(12),
	HINT_TAB_PANEL = HINT(13),
	HINT_SPACED = HINT(14),
	HINT_APART = HINT(15),
	HINT_NOT_FOR_SPEECH = HINT(16), /* aria-hidden */
	HINT_HIDDEN_BY_SHEET = HINT(17),
	HINT_KEEPS_LINES = HINT(18),
	HINT_JOINS_LINES = HINT(19),
	HINT_NOTE = HINT(20),	   /* perhaps a note or a warning */
	HINT_FLAT_LIST = HINT(21), /* a list or item that gives its level, and is not nested */
	HINT_TABLE = HINT(22),	   /* by its role */
	HINT_HEADING = HINT(23),   /* likewise */
	HINT_MASKED = HINT(24),	   /* a script would put other text in its place */
	HINT_NUDGED = HINT(25),	   /* raised or lowered by an offset, as more than indices are */
	HINT_NOT_STRUCK = HINT(26),
	HINT_BOXED = HINT(27),
	HINT_SIGNATURE = HINT(28),     /* of a function or type */
	HINT_DIAGRAM = HINT(29),       /* its source, which a script would draw */
	HINT_FRAGMENT = HINT(30),      /* code, if it is made of lines */
	HINT_GRID = HINT(31),	       /* perhaps a table that has cells and no rows */
	HINT_LIST_OF_PARTS = HINT(32), /* whose items are parts of the page, and have no bullets */
	HINT_FLOATS_RIGHT = HINT(33),
	HINT_EMOJI = HINT(34),
};

/* By a name's first byte, a bit for each length that occurs: most names then need no lookup. */
struct name_filter {
	uint32_t lengths[64];
};

static inline void name_filter_add(struct name_filter *filter, struct span name)
{
	filter->lengths[name.data[0] & 63] |= UINT32_C(1) << name.len % 32;
}

static inline bool name_filter_may_hold(const struct name_filter *filter, struct span name)
{
	return filter->lengths[name.data[0] & 63] >> name.len % 32 & 1;
}

/* What a page's own style elements say of single classes and ids. */
struct sheet {
	struct span_map classes, ids; /* which are hidden */
	struct name_filter look_names;
	struct span_map looks; /* from a class to its other hints */

	/* Where no script runs, as in a book, a sheet of any size is read, and "span.name" hides.
	 */
	bool is_static;
	struct span_map hiding_selectors;
};

/* Builds the table behind class_hints(). Later calls do nothing. */
void class_hints_init(void);
uint64_t class_hints(struct span classes, const struct sheet *sheet);
bool classes_show_on_wide_screens(struct span classes);

uint64_t style_hints(struct span declarations);

/* Both sets together. Where they disagree, the later holds. */
uint64_t hints_cascade(uint64_t earlier, uint64_t later);
struct span css_skip_comments(struct span text);

void sheet_add(struct sheet *sheet, struct span css);
bool sheet_hides(const struct span_map *names, struct span name);
bool sheet_hides_by_tag(const struct sheet *sheet, const struct node *element, struct span classes);

void sheet_release(struct sheet *sheet);
DEFINE_AUTO_RELEASE(sheet)
