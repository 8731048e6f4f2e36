/*
 * Text and queries, made ready for a full-text search. Where a script puts no space between its
 * words, each character is indexed as a word, and a query looks for neighbouring pairs.
 */
#pragma once

#include "base/strlist.h"

char *words_for_index(struct span text);

/* Distinct terms, each a word or several in a row. Punctuation only ever separates. */
struct strlist words_of_query(struct span query);

/* Neighbouring words that spaces part, unless both are common. */
struct strlist word_pairs_of_query(struct span query);

/* Whether an English term is too frequent to tell one text from another. */
bool word_is_common(const char *term);
