/* Lays out Markdown blocks: it alone writes prefixes and blank lines. */
#pragma once

#include "extract/markdown/inline.h"
#include "extract/markdown/places.h"

/* Deeper lists and quotes are written at this depth. */
#define WRITER_MAX_DEPTH 24
#define MARKER_BYTES 24

/* A quote, a list item or a footnote. Nothing is written for one that stays empty. */
struct container {
	char marker[MARKER_BYTES]; /* starts its first line */
	uint8_t indent;		   /* of its other lines; 0 repeats the marker */
	enum { NOT_AN_ITEM, FIRST_ITEM, LATER_ITEM } item;
};

struct writer {
	struct buf *out;
	struct inline_text text;
	enum inline_place place; /* of `text`. Only paragraphs end where a block does */
	struct buf block;

	struct container containers[WRITER_MAX_DEPTH];
	size_t depth;
	size_t started;		/* how many containers have had their marker written */
	size_t too_deep;	/* how many were opened past the limit */
	size_t item_line_depth; /* that of the last block, if it was an item's first paragraph */
	bool rule_wanted;
	size_t alert_name_end; /* in `out` */
	struct places places;
};

/* Output past BODY_MAX_BYTES sets out->overflowed. */
struct writer writer_start(struct buf *out);
void writer_release(struct writer *writer);
DEFINE_AUTO_RELEASE(writer)

/* Ends the paragraph that has been gathered; in a heading or cell, leaves a gap. */
void writer_end_block(struct writer *writer);
void writer_add_line_break(struct writer *writer);

/* A rule is written only between two blocks. */
void writer_add_rule(struct writer *writer);

/* Makes a heading of the text that has been gathered. */
void writer_end_heading(struct writer *writer, int level);

/* Makes an alert of the quote that has just been opened. */
void writer_add_alert_name(struct writer *writer, const char *name);

void writer_add_block(struct writer *writer, struct span markdown);
void writer_add_code(struct writer *writer, struct span language, struct span code);

void writer_open(struct writer *writer, const struct container *container);
void writer_close(struct writer *writer);
