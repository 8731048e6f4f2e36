/* How far a text repeats the page's title and its description, in any language. */
#pragma once

#include "base/span.h"

#define ECHO_BITS 12
#define ECHO_MAX_WORDS 24

/* Counts of words, or of characters in a script without spaces. */
struct echo {
	uint8_t words; /* that were looked at */
	uint8_t of_title, of_description;
};

struct echo_source {
	uint8_t seen_in[1 << ECHO_BITS]; /* by the hash of a word's beginning */
	struct echo whole;		 /* what a full repetition would count */
};

/* The source must be all zeros. */
void echo_source_init(struct echo_source *source, struct span title, struct span description);

/* Continues from the text that the echo was given before, up to ECHO_MAX_WORDS. */
void echo_add(struct echo *echo, const struct echo_source *source, struct span text);
