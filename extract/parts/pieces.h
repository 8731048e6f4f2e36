/* Cuts Markdown into pieces that, joined, are the whole of it. */
#pragma once

#include "extract/markdown/fences.h"

/* All zeros but for the text. */
struct pieces {
	struct span rest;
	struct fences fences;
	bool is_within_line;
};

/*
 * Takes up to `max_bytes`, and at least a character. A piece ends between blocks if it can, else at
 * the end of a line, else at a space.
 */
struct span pieces_next(struct pieces *pieces, size_t max_bytes);
