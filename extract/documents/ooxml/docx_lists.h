/* Word's automatic numbers, which the text does not hold. */
#pragma once

#include "extract/documents/common/numbering.h"
#include "extract/documents/ooxml/docx_styles.h"

struct word_lists {
	struct ooxml_part part;
	struct span_map instances, definitions;	     /* w:num and w:abstractNum, by id */
	struct span_map list_numbers, count_numbers; /* by the same ids, to a position plus one */
	struct word_list *lists;
	struct list_count *counts;
	size_t list_capacity, count_capacity;
	struct buf label;
};

void word_lists_read(struct word_lists *lists, const struct ooxml_part *document);
void word_lists_release(struct word_lists *lists);

/* Counts a paragraph if it is in a list, and completes its form. A label lasts until the next. */
void word_lists_count(struct word_lists *lists, struct word_styles *styles,
		      struct word_style *paragraph);
