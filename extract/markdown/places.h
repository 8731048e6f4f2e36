/* Where elements lie in the Markdown, which has no mark for an id or for a definition's end. */
#pragma once

#include "extract/html/tree.h"

/* Caches hold these letters. */
enum place_kind {
	PLACE_HEADING = 'H',
	PLACE_TERM = 'T', /* with its definition */
	PLACE_BLOCK = 'B',
	PLACE_INLINE = 'I', /* within the block that starts there */
	PLACE_EMPTY = 'E',  /* it stands for what follows */
};

struct place {
	const struct node *element;
	enum place_kind kind;
	size_t start, end; /* counts of the lines before each */
	size_t earlier;	   /* for a term, the `open` of when it began */
};

struct places {
	struct place *items;
	size_t count, capacity;
	size_t open; /* the last term that waits for its end, plus one */
	size_t counted_bytes, counted_lines;
};

/* Empty unless a link can point at the element. */
struct span element_id(const struct node *element);

/* To be called before the output is cut back to `len`. */
void places_retract(struct places *places, const struct buf *out, size_t len);
