/* Measures text in a way that does not depend on its language. */
#pragma once

#include "base/span.h"

#define OPENING_WORDS_MAX 16

struct text_measure {
	uint32_t letters; /* and digits; an ideograph counts for what it would take to spell */
	uint32_t digits;
	uint32_t capitals;
	uint32_t stops; /* marks that end a sentence */
	uint32_t commas;
	bool ends_sentence;
};

/* Hashes of a text's first words. In a script without spaces, each character is a word. */
struct opening {
	size_t count;
	uint32_t words[OPENING_WORDS_MAX];
};

/* Both continue from the text that they were given before. */
void text_measure_add(struct text_measure *measure, struct span text);
void opening_add(struct opening *opening, struct span text);
