/* HTML within a document: a book's chapter, a notebook's output, a formula in MathML. */
#pragma once

#include "extract/documents/common/transcript.h"

/* Adds a copy of a parsed page's body, less what is hidden, in a block that it returns. */
struct node *markup_page_add_tree(struct transcript *t, struct node *parent, struct tree *page);

/* The same for text, which is UTF-8. */
struct node *markup_page_add(struct transcript *t, struct node *parent, struct span html);
