/*
 * The text of one paragraph, heading or cell. How it must be escaped depends on what follows, so
 * it is gathered first, with control characters, which the text cannot hold, for its structure.
 */
#pragma once

#include "base/buf.h"

enum style {
	STYLE_LINK = 1,
	STYLE_STRONG,
	STYLE_EMPHASIS,
	STYLE_STRIKE,
	STYLE_SUPERSCRIPT,
	STYLE_SUBSCRIPT,
	/* The three again, as HTML, for where Markdown's delimiters would not be read as such. */
	STYLE_STRONG_TAG,
	STYLE_EMPHASIS_TAG,
	STYLE_STRIKE_TAG,
};

#define STYLES_MAX STYLE_SUBSCRIPT

/* A style opens with its own number. */
enum {
	MARK_BREAK = '\n',
	MARK_CLOSE = 0x10,   /* plus a style. A link's target follows, as a literal */
	MARK_LITERAL = 0x1C, /* finished Markdown, up to MARK_END */
	MARK_CODE = 0x1D,    /* the text of a code span, up to MARK_END */
	MARK_END = 0x1E,
};

/* What may come between two pieces of text, weakest first. */
enum gap {
	GAP_NONE,
	GAP_IF_FUSED,	/* a space, if two words seem to have run together */
	GAP_IF_FIGURES, /* the same, or two figures */
	GAP_SPACE,
	GAP_BREAK,
};

enum inline_place { IN_PARAGRAPH, IN_HEADING, IN_CELL };

/* Styles open only once there is text to show, so they hold no edge spaces and span blocks. */
struct inline_text {
	struct buf marked;
	uint8_t wanted[STYLES_MAX], open[STYLES_MAX];
	size_t wanted_count, open_count;
	unsigned muted;		 /* a bit for each style that is not to be opened */
	const char *link_target; /* borrowed while the link is wanted */
	bool link_has_text;
	enum gap gap;
	struct span lead; /* Markdown to put before the next content, if there is any */
	char last;	  /* the last byte of text */
	size_t code_end;  /* where the last code span ended */
};

/* False if the style is on already; it must then not be ended. */
bool inline_begin_style(struct inline_text *text, enum style style);
void inline_end_style(struct inline_text *text);

static inline void inline_add_gap(struct inline_text *text, enum gap gap)
{
	text->gap = MAX(text->gap, gap);
}

/* Each takes text with no control characters but white space, which it collapses. */
void inline_add_text(struct inline_text *text, struct span words);
void inline_add_code(struct inline_text *text, struct span code);
void inline_add_literal(struct inline_text *text, struct span markdown);

/* Adds the Markdown for all that was gathered, and starts afresh with the same styles. */
void inline_finish(struct inline_text *text, enum inline_place place, struct buf *out);

/* Turns gathered text, which it may change, into Markdown with no needless backslash. */
void inline_render(struct buf *marked, enum inline_place place, struct buf *out);

/* Adds "(url)". */
void inline_add_target(struct buf *out, const char *url);
