/* Reading, writing and measuring UTF-8. */
#pragma once

#include "base/buf.h"

#define UTF8_REPLACEMENT 0xFFFD

/* Takes one code point from a span that is not empty. A bad byte reads as U+FFFD. */
uint32_t utf8_next(struct span *rest);

void utf8_add(struct buf *out, uint32_t code_point);
bool utf8_is_valid(struct span text);
struct span utf8_skip_bom(struct span text);

/* Unicode's White_Space property. */
bool utf8_is_space(uint32_t code_point);

/* Code points, in valid UTF-8. */
size_t utf8_count(struct span text);
size_t utf8_count_words(struct span text);

/* The first `count` code points. */
struct span utf8_first(struct span text, size_t count);

/* The last code point, if there is one. */
struct span utf8_last(struct span text);

/*
 * Both add valid UTF-8 that cannot steer a terminal. Text keeps its tabs and line ends and loses
 * other control characters; a line has a space in place of each.
 */
void utf8_add_safe_text(struct buf *out, struct span text);
void utf8_add_safe_line(struct buf *out, struct span text);

/* As a safe line, trimmed, with one space for each run of white space. */
void utf8_add_collapsed(struct buf *out, struct span text);

/* Also of a BOM or a no-break space, which text that is pasted or joined can have anywhere. */
struct span utf8_trim(struct span text);
