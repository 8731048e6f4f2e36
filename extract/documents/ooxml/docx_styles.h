/* Word's styles, and the properties of paragraphs and runs. */
#pragma once

#include "extract/documents/common/flow.h"
#include "extract/documents/common/symbols.h"
#include "extract/documents/ooxml/part.h"

struct word_text {
	struct run run;
	enum symbol_font font;
	bool sets_colour;
};

struct word_style {
	const struct node *element;
	enum { STYLE_UNREAD, STYLE_BEING_READ, STYLE_READ } state;

	struct word_text text;
	bool shades_cells; /* some or all, if it is a table's */
	struct paragraph_form form;
	struct span list_id;
	struct span list_style; /* the id of the style that named that list */
};

struct word_styles {
	struct ooxml_part part;
	struct span_map by_id; /* to a position plus one */
	struct word_style *items;
	size_t count, capacity;
	struct span default_id, default_table_id;
};

void word_styles_read(struct word_styles *styles, const struct ooxml_part *document);
void word_styles_release(struct word_styles *styles);

/* With all that it inherits. One that is unknown is known by its id alone. */
struct word_style word_style_of(struct word_styles *styles, struct span id);

/* A paragraph's style, with its own w:pPr applied. */
struct word_style word_paragraph_style(struct word_styles *styles, const struct node *properties);

/* How a run with this w:rPr looks in a paragraph. */
struct word_text word_run_text(struct word_styles *styles, const struct word_style *paragraph,
			       const struct node *properties);

/* Whether there is a w:shd in these properties that is more than plain white. */
bool word_is_shaded(const struct node *properties);

/* From the w:ind in a w:pPr. */
int64_t word_indent_twips(const struct node *properties, int64_t otherwise);
