/* What the files that read a workbook and its sheets share. */
#pragma once

#include "extract/documents/ooxml/part.h"

struct cell_style {
	struct span number_format;
	uint8_t look;
};

struct workbook {
	const struct ooxml_part *part;
	struct ooxml_part styles_part, persons_part;
	struct span_map persons;
	struct cell_style *styles;
	struct node **strings; /* each a node of the transcript that has no parent */
	size_t style_count, style_capacity, string_count, string_capacity;
	bool counts_from_1904;
};

/* Adds the text of a shared string, an inline one or a comment. */
void xlsx_add_string(struct transcript *t, struct node *parent, const struct node *string);

/* The part has been located, and not parsed. */
void xlsx_add_sheet(const struct workbook *workbook, const struct ooxml_part *part, bool is_hidden);
