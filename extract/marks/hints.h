/* What an element's classes and styles say about it. */
#pragma once

#include "extract/common/span_map.h"
#include "extract/html/tree.h"

enum hint {
	HINT_HIDDEN = 1 << 0,
	HINT_FADED = 1 << 1,	    /* fully transparent, perhaps until it is scrolled to */
	HINT_BLANK_TEXT = 1 << 2,   /* its text is unreadable, but a child may set that right */
	HINT_SETS_TEXT = 1 << 3,    /* such a child */
	HINT_FOR_SPEECH = 1 << 4,   /* hidden, but read out by screen readers */
	HINT_HIDDEN_CLASS = 1 << 5, /* hidden, unless another class shows it on wide screens */
	HINT_SETS_DISPLAY = 1 << 6,
	HINT_FURNITURE = 1 << 7,
	HINT_GUTTER = 1 << 8,
	HINT_CODE = 1 << 9, /* keeps its white space, or is highlighted */
	HINT_TEX = 1 << 10,
	HINT_RENDERED_MATH = 1 << 11,
	HINT_TAB_LIST = 1 << 12,
	HINT_TAB_PANEL = 1 << 13,
	HINT_SPACED = 1 << 14,
	HINT_APART = 1 << 15,
	HINT_NOT_FOR_SPEECH = 1 << 16, /* aria-hidden */
	HINT_HIDDEN_BY_SHEET = 1 << 17,
};

/* The classes and ids that a page's own style elements hide. */
struct sheet {
	struct span_map classes, ids;
};

/* Builds the table behind class_hints(). Later calls do nothing. */
void class_hints_init(void);
unsigned class_hints(struct span classes, const struct sheet *sheet);
bool classes_show_on_wide_screens(struct span classes);

unsigned style_hints(struct span declarations);

void sheet_add(struct sheet *sheet, struct span css);
bool sheet_hides(const struct span_map *names, struct span name);
void sheet_release(struct sheet *sheet);
DEFINE_AUTO_RELEASE(sheet)
