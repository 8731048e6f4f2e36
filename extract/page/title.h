/* Tells a page's headline from the name of its site. */
#pragma once

#include "extract/page/facts.h"

/* Returns the owned title or NULL, and the heading that shows it or NULL. */
char *title_choose(const struct tree *tree, const struct facts *facts, struct node **headline);

/* Drops the heading with which the content would start by repeating the title. */
void title_drop_repeat(struct tree *tree, const struct facts *facts, const char *title,
		       const struct node *headline);
