/* The ids by which a page's links point at its headings, which Markdown has no place for. */
#pragma once

#include "extract/html/tree.h"

/* Lines as in struct document, for the headings that are not omitted. NULL without ids. */
char *anchors_list(const struct node *body);
