/* Characters that no reader sees, and other small matters of text. All text is valid UTF-8. */
#pragma once

#include "base/buf.h"

/* Whether text_add_visible() would change anything. */
bool text_has_invisible(struct span text);

/*
 * Adds text without control characters and those that show as nothing, which can spell out a
 * message that only a model reads. Returns how many it left out.
 */
size_t text_add_visible(struct buf *out, struct span text);

/* The same for code, which keeps a lone zero-width space after punctuation, where it may wrap. */
size_t text_add_visible_code(struct buf *out, struct span code);

/* As text_add_visible(), trimmed, with one space for each run of white space. */
void text_add_line(struct buf *out, struct span text);

/* As a line, owned, and at most FACT_MAX_BYTES long with an ellipsis if cut. NULL if blank. */
char *text_to_fact(struct span text);

/* Whether there is a letter or digit, in any script. */
bool text_has_alnum(struct span text);

/* Whether any of the words, which spaces separate, occurs anywhere in the text, in any case. */
bool text_mentions(struct span text, const char *words);

/* Whether text between two dollar signs is math: they hug it, and no price follows. */
bool text_is_formula(struct span inside, struct span after);

/* The length of the longest run of one character. */
size_t text_longest_run(struct span text, char c);
