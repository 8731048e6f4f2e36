/* Words that stand at one height, and what their neighbours there say about them. */
#pragma once

#include "extract/pdf/page/page.h"

/* Sorts words downwards and then rightwards, and sets `starts_row`. */
void pdf_sort_into_rows(struct pdf_word *words, size_t count);
void pdf_sort_rightwards(struct pdf_word *words, size_t count);

/* How many words the row has that starts at `words`. */
size_t pdf_row_length(const struct pdf_word *words, size_t count);
struct pdf_box pdf_box_of_words(const struct pdf_word *words, size_t count);

/* If one is an index or a power of the other, marks it so and gives it the other's height. */
void pdf_find_script(struct pdf_word *before, struct pdf_word *after);

/*
 * Puts the upright words first and in rows, and mends them: shadows go, initials and spaced
 * letters join their words, and rules that strike or underline text cease to be rules.
 */
void pdf_settle_rows(struct pdf_page *page);
