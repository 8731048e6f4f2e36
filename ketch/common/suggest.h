/* Finds the name that someone probably meant. */
#pragma once

#include "base/strlist.h"

struct suggestion {
	struct span typed;
	const char *best; /* NULL until a candidate comes near */
	size_t distance;
};

/* True if the candidate is what was typed. It becomes the best guess if it is the nearest yet. */
bool suggestion_matches(struct suggestion *suggestion, const char *candidate);

/* The end of a message about an unknown name: the best guess, if any, and all the valid ones. */
char *suggest_among(const char *typed, const struct strlist *names);
