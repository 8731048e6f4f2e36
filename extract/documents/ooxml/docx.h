/* What the files that read a Word document's blocks and runs share. */
#pragma once

#include "extract/documents/ooxml/docx_lists.h"

#define FIELD_DEPTH_MAX 16

enum note_kind { NOTES_FOOT, NOTES_END, NOTES_COMMENTS, NOTE_KINDS };

struct word_document {
	struct transcript *t;
	struct word_styles styles;
	struct word_lists lists;
	struct word_notes {
		struct ooxml_part part;
		struct span_map by_id,
			written; /* to the element, and to its note in the transcript */
	} notes[NOTE_KINDS];
	struct buf scratch;
};

/* A run of text that stands by itself: the body, a note or a text box. */
struct story {
	struct word_document *document;
	const struct ooxml_part *part;
	bool is_note, is_margin;
	bool may_have_fill; /* within a shape, or a cell that is shaded */

	/* Fields nest, and may reach over paragraphs. */
	struct word_field {
		struct buf instruction;
		char *address;
		bool shows_result;
	} fields[FIELD_DEPTH_MAX];
	size_t field_count, fields_too_deep;
	struct node *unfinished; /* a paragraph that the next one continues */
};

struct word_paragraph {
	struct story *story;
	struct word_style style;
	struct node *node;
	struct node *floating; /* text boxes and charts, which follow it; NULL if there are none */
	struct span link;
};

/* Reads the blocks in `element` as a story of their own, within the same part or another. */
void docx_add_story(struct story *story, struct node *parent, const struct node *element);

/* Whether nothing floats or is painted behind the text, in the body or in its margins. */
bool docx_page_is_white(const struct word_document *document, const struct ooxml_part *part);

/* The first page's own header, which comes before the body, and all the others, which follow it. */
void docx_add_letterhead(struct word_document *document, const struct ooxml_part *part);
void docx_add_margins(struct word_document *document, const struct ooxml_part *part);

void docx_add_runs(struct word_paragraph *paragraph, const struct node *parent);
void docx_release_fields(struct story *story);

/* The element whose children stand in the place of a content control, an insertion and the like. */
const struct node *docx_unwrap(const struct node *element);
