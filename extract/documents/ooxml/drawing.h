/* DrawingML, which Word, Excel and PowerPoint share: text in shapes, tables, charts and SmartArt.
 */
#pragma once

#include "extract/documents/ooxml/part.h"

#define TEXT_STYLES_MAX 4

/* Elements with a:lvl1pPr and so on, from which a shape's text inherits. Any may be NULL. */
struct text_styles {
	const struct node *nearest_first[TEXT_STYLES_MAX];
	bool is_title;
};

void drawing_add_text(const struct ooxml_part *part, struct node *parent, const struct node *body,
		      struct text_styles styles);

/* Adds the text alone, of an element that holds a:p or c:v at any depth. */
void drawing_add_plain_text(struct buf *out, const struct node *element);

/* Adds the table, chart or SmartArt in an a:graphicData. False if it holds something else. */
bool drawing_add_graphic(const struct ooxml_part *part, struct node *parent,
			 const struct node *data);

/* `properties` is a cNvPr or a docPr. */
void drawing_add_picture(struct transcript *t, struct node *parent, const struct node *properties);

/* A chart is the values that it last showed, and SmartArt a list of its texts. */
void chart_add(const struct ooxml_part *part, struct node *parent);
void diagram_add(const struct ooxml_part *data, struct node *parent);
