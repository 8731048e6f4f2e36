/* Headers and footers. Each line is given once, unless it is a page number or a running title. */
#pragma once

#include "extract/documents/common/transcript.h"

/* Says that a paragraph of a header or footer holds the number of its page. */
void margins_mark_page_number(struct transcript *t, struct node *paragraph);

/* Adds what the reader has put into t->headers and t->footers after the body. */
void margins_finish(struct transcript *t);

/* A slide's footer is kept where it first appears. */
bool margins_is_new(struct transcript *t, const struct node *footer);
