/* Tells the headline proper from the kicker, label or subtitle that shares its heading. */
#pragma once

#include "extract/page/facts.h"

#define HEADLINE_MAX_BYTES 400

/* A run of siblings within a heading. */
struct headline {
	struct node *first, *end;
	bool is_whole;
};

struct headline headline_of(const struct node *heading, const struct facts *facts);

/* Owned, and without ruby readings. NULL if it is blank. */
char *headline_text(struct headline headline, const struct facts *facts);

/* Takes it out of the Markdown. Whatever else the heading holds stays, as a paragraph. */
void headline_drop(struct headline headline, struct node *heading);
