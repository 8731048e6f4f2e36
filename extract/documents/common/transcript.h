/*
 * What a reader makes of a document: a tree as HTML would have it, which the Markdown writer then
 * writes. It copies all text, and bounds the whole, since a small file can repeat a part at will.
 */
#pragma once

#include "base/error.h"
#include "base/strset.h"
#include "extract/html/links.h"
#include "extract/markdown/markdown.h"

#define TRANSCRIPT_MAX_NODES 6000000
#define TRANSCRIPT_MAX_TEXT_BYTES (64 * MIB)

/* Smaller text cannot be read. */
#define LEGIBLE_MIN_POINTS 2

/* What is counted in a warning. */
enum omission {
	OMITTED_SHEETS,
	OMITTED_SLIDES,
	OMITTED_CELLS,
	OMITTED_OBJECTS,
	OMITTED_RESULTS,
	OMITTED_PARTS,
	OMISSION_KINDS
};

struct transcript {
	struct document *doc;
	const char *pages; /* as in base/page_ranges.h */
	struct uri base;
	struct writer writer;
	struct link_list links; /* has no `out` unless they are wanted */

	struct tree tree; /* readers add to tree.body */
	struct node *notes;
	size_t note_count, comment_count;

	struct node *headers, *footers; /* as in margins.h */
	struct strset margin_lines;	/* that have been shown */

	bool is_on_white; /* the reader knows of nothing behind the text but the runs' own fills */
	int64_t usual_size; /* of runs, in half points */
	struct base_run {
		const struct node *parent;
		int64_t size, rise;
	} base_run; /* the last that was no power or index */
	int64_t pages_read;
	bool has_text; /* besides the markers of pages */
	int64_t omitted[OMISSION_KINDS];
	int64_t nodes_spent, bytes_spent;
	struct error failure; /* the first; readers stop soon after it */
	struct buf scratch;
};

/* How a piece of text is shown. */
struct run {
	uint8_t look; /* enum look */
	bool is_code, is_hidden;
	bool is_tiny, is_white, may_have_fill;
	struct span link;
	int64_t size, rise; /* in half points; a size of 0 is the usual one */
};

static inline void run_set_look(struct run *run, unsigned look, bool is_on)
{
	run->look = (uint8_t)(is_on ? run->look | look : run->look & ~look);
}

struct transcript transcript_start(struct document *doc, const char *url, bool want_links);
void transcript_release(struct transcript *t);
DEFINE_AUTO_RELEASE(transcript)

/* Writes what is left, and the warnings. */
MUST_CHECK bool transcript_finish(struct transcript *t, struct error *err);

static inline bool transcript_is_sound(const struct transcript *t)
{
	return !t->failure.kind;
}

#define transcript_fail(t, ...)                                                                    \
	(transcript_is_sound(t) ? error_set(&(t)->failure, __VA_ARGS__) : (void)0)

/* Each is false once a limit has been passed. The second only asks, and spends nothing. */
bool transcript_spend(struct transcript *t, int64_t nodes, int64_t bytes);
bool transcript_expect(struct transcript *t, int64_t nodes);

/* Writes the body and the notes, and empties both. */
void transcript_flush(struct transcript *t);

/* Counts a slide. If it is one of those asked for, writes its marker. */
bool transcript_start_page(struct transcript *t, bool is_hidden);

/* The same, with a heading. A hidden sheet has no number, and is read only to be counted. */
bool transcript_start_sheet(struct transcript *t, struct span name, bool is_hidden);

/* Appends an element to `parent`, unless that is NULL. */
struct node *transcript_add(struct transcript *t, struct node *parent, enum tag tag);
struct node *transcript_add_with(struct transcript *t, struct node *parent, enum tag tag,
				 const char *attribute, struct span value);

/* The element must have room. */
void transcript_set(struct transcript *t, struct node *element, const char *attribute,
		    struct span value);

/* The text is UTF-8. A line end in it is a space. */
void transcript_add_run(struct transcript *t, struct node *parent, struct span text,
			const struct run *run);
void transcript_add_text(struct transcript *t, struct node *parent, struct span text);

/* As a run, with a break for each line end. */
void transcript_add_lines(struct transcript *t, struct node *parent, struct span text,
			  const struct run *run);

/* A block such as a heading, that holds only this text. */
void transcript_add_block(struct transcript *t, struct node *parent, enum tag tag,
			  struct span text);

/* A picture leaves its description, if it has one. */
void transcript_add_picture(struct transcript *t, struct node *parent, struct span description);

/* Both add a marker to `parent`, and return the element that is to hold the note's blocks. */
struct node *transcript_add_note(struct transcript *t, struct node *parent);
struct node *transcript_add_comment(struct transcript *t, struct node *parent, struct span author);

/* Adds another marker for a note. */
void transcript_cite(struct transcript *t, struct node *parent, const struct node *note);

/* Adds a copy of a node, which shares its text. */
struct node *transcript_copy(struct transcript *t, struct node *parent, const struct node *node);

/* Counts the text of a node that is to be left out. */
void transcript_count_hidden(struct transcript *t, const struct node *node);

/* Sets a fact of the document, unless it has one. */
void fact_offer(char **fact, struct span text);
void fact_offer_node(char **fact, const struct node *node);

/* Whether it holds text, a picture or a formula. */
bool node_shows_something(const struct node *node);
