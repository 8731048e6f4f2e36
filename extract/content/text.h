/* Measures text in a way that does not depend on its language. */
#pragma once

#include "base/span.h"

enum ending { ENDS_IN_WORD, ENDS_CUT_SHORT, ENDS_IN_COLON, ENDS_QUESTION, ENDS_SENTENCE };

struct text_measure {
	uint32_t letters; /* and digits; an ideograph counts for what it would take to spell */
	uint32_t digits;
	uint32_t capitals;
	uint32_t stops; /* marks that end a sentence */
	uint32_t commas;
	uint32_t currency_signs;
	enum ending ending;
};

/* Continues from the text that the measure was given before. */
void text_measure_add(struct text_measure *measure, struct span text);
