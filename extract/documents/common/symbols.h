/* Fonts that show other characters than those that their text has. */
#pragma once

#include "base/buf.h"

enum symbol_font { FONT_ORDINARY, FONT_SYMBOL, FONT_WINGDINGS, FONT_WINGDINGS_2 };

enum symbol_font symbol_font_named(struct span name);

/* Adds the character that a font shows for a code, which may lie in the private area at U+F000. */
void symbol_add(struct buf *out, enum symbol_font font, uint32_t code);

/* Text as the font shows it, held by itself or by `storage`. */
struct span symbols_decode(struct span text, enum symbol_font font, struct buf *storage);
