/*
 * Puts the words of a page in reading order: columns of prose one after the other, and all else,
 * tables too, row by row. poppler's own order splits justified lines and reads tables downwards.
 */
#pragma once

#include "extract/pdf/page/page.h"

void pdf_order(struct pdf_word *words, size_t count);
