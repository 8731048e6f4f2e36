/* What the files that convert each kind of element share. */
#pragma once

#include "extract/common/span_map.h"
#include "extract/markdown/markdown.h"

struct footnotes {
	struct span_map by_id; /* to a position in `notes`, plus one */
	struct span_map labels;
	struct footnote *notes;
	size_t count, capacity;
};

struct converter {
	struct writer *writer;
	struct inline_text *text; /* the writer's */
	const struct uri *base;
	struct list *list; /* that to which an item here would belong */
	struct footnotes footnotes;
	const struct node *skipped; /* the number that a footnote repeats at its start */
	bool link_is_code;
	struct buf scratch;

	/* Where the last numbered list ended, and how it would have gone on. */
	struct list_end {
		size_t out_len, depth;
		int64_t number;
		char delimiter;
	} last_list;
};

void convert_children(struct converter *c, const struct node *parent);
void convert_element(struct converter *c, const struct node *element); /* whatever its look */
void convert_block(struct converter *c, const struct node *element);

/* Converts a block's children inside a quote or footnote. */
void convert_within(struct converter *c, const struct node *element,
		    const struct container *container);

#define LOOKS_WITHIN_LINK (LOOK_BOLD | LOOK_NOT_BOLD | LOOK_ITALIC | LOOK_NOT_ITALIC)

extern const uint8_t tag_looks[TAG_COUNT];

void convert_with_look(struct converter *c, const struct node *element);
void convert_children_as(struct converter *c, const struct node *parent, unsigned look);

void convert_list(struct converter *c, const struct node *element);
void convert_list_item(struct converter *c, const struct node *item);
void convert_definition(struct converter *c, const struct node *definition);
void convert_table(struct converter *c, const struct node *table);
void convert_row_as_line(struct converter *c, const struct node *row);
void convert_code_block(struct converter *c, const struct node *element);
void convert_code_span(struct converter *c, const struct node *element);
void convert_link(struct converter *c, const struct node *link);
void convert_image(struct converter *c, const struct node *image);
void convert_mathml(struct converter *c, const struct node *math);
void convert_tex(struct converter *c, struct span tex, bool display);

/* Note the lines of an element that a link may point at. The number is 0 for any other. */
size_t place_open(struct converter *c, const struct node *element);
void place_close(struct converter *c, size_t number);

/* Whether a code block has more than one line. */
bool code_has_lines(const struct node *element);

/* What lies between TeX's delimiters is a formula; the rest is text. */
void convert_text_with_tex(struct converter *c, struct span text);

/* Each is false, with nothing written, unless the element is what it converts. */
bool convert_footnote_marker(struct converter *c, const struct node *element);
bool convert_footnote(struct converter *c, const struct node *element);

/* Whether the next text is a footnote's, above which a renderer draws a rule of its own. */
bool precedes_footnotes(const struct converter *c, const struct node *rule);

void footnotes_find(struct footnotes *footnotes, const struct node *root);
void footnotes_release(struct footnotes *footnotes);

/* The text of a node, in the converter's scratch buffer. */
struct span converter_text_of(struct converter *c, const struct node *node);
