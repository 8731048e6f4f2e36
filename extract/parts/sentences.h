/* Cuts Markdown where a piece can be read by itself. Joined, the pieces are the whole text. */
#pragma once

#include "extract/markdown/fences.h"

struct piece {
	struct span text;
	/* What it needs without its neighbours: a fence or a table's head before, and a fence
	 * after. */
	struct span opening, closing;
};

/* All zeros but for the text. */
struct sentences {
	struct span rest;
	struct fences fences;
	struct span opening;
	size_t line_left; /* in bytes, if a line has been begun */
};

/*
 * Takes whole sentences, rows, items and blocks of code, until it has `enough` bytes or ends a
 * block past a third of that. Only one that is longer than `most` is itself cut.
 */
struct piece sentences_next(struct sentences *sentences, size_t enough, size_t most);
