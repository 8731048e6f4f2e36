/* The ids by which a page's links point at headings and terms, which Markdown has no place for. */
#pragma once

#include "extract/markdown/entries.h"

/* Lines as in struct document, for what is not omitted. NULL without ids. */
char *anchors_list(const struct node *body, const struct entries *entries);
