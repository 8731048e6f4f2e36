/* The ids by which links point into a page, which Markdown has no place for. */
#pragma once

#include "extract/markdown/places.h"

/* Lines as in struct document, for what is not omitted. NULL without ids. */
char *anchors_list(const struct node *body, const struct places *places);
