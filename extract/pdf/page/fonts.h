/* What a font's name and widths say of the text that is set in it. */
#pragma once

#include "extract/pdf/page/page.h"

struct pdf_font {
	uint32_t look;
	uint32_t family; /* the same for its bold and italic */
	enum {
		PDF_LETTERS,
		PDF_SYMBOL,
		PDF_WINGDINGS,
		PDF_TEX_BITMAP,
		PDF_TEX_SIGNS,
		PDF_TEX_LARGE_SIGNS
	} signs;
	double narrow, wide; /* the widths in ems of such letters, once they have been drawn */
	bool has_ideographs;
};

struct pdf_font pdf_font_named(struct span name, bool is_bold, bool is_italic);

/* Learns from a glyph, and gives the character that it shows. */
uint32_t pdf_font_read(struct pdf_font *font, uint32_t character, double width_ems);

uint32_t pdf_font_look(const struct pdf_font *font);

/* True for Chinese and Japanese, which wrap after any character and put no space there. */
bool pdf_is_unspaced(uint32_t character);
