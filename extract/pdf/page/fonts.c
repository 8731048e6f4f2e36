#include "extract/pdf/page/fonts.h"

#include <unicode/uchar.h>

#include "base/utf8.h"
#include "extract/common/text.h"

/* Word processors put the codes of these two fonts at this place in the private use area. */
#define PRIVATE_CODES 0xF000

static const char bold_names[] = "bold black heavy demi -medi semibd -bd cmbx cmb10 cmssbx sfbx "
				 "sfsx ecbx cmmib";
static const char italic_names[] =
	"ital oblique slant -it boldit kursiv cmti cmsl cmbxti sfti sfsl "
	"ecti cmitt cmsltt";
static const char mono_names[] = "mono courier consol menlo monaco typewriter nimbusmon cmtt cmitt "
				 "cmsltt sftt ectt txtt t1xtt lettergothic sourcecode firacode";
static const char math_names[] = "cmmi cmsy cmex msam msbm math mtmi mtsy txmi txsy pxmi pxsy eufm";

struct pdf_font pdf_font_named(struct span name, bool is_bold, bool is_italic)
{
	struct pdf_font font = { 0 };

	/* A subset's name starts with six letters that mean nothing. */
	if (name.len > 7 && name.data[6] == '+')
		name = span_after(name, 7);
	if (text_mentions(name, math_names))
		font.look = PDF_MATH;
	else
		font.look = (is_italic || text_mentions(name, italic_names) ? PDF_ITALIC : 0) |
			    (text_mentions(name, mono_names) ? PDF_MONO : 0);
	if ((is_bold || text_mentions(name, bold_names)) &&
	    (!text_mentions(name, "medium") || text_mentions(name, "bold")))
		font.look |= PDF_BOLD;
	if (text_mentions(name, "wingdings"))
		font.signs = ascii_is_digit(name.data[name.len - 1]) ? PDF_LETTERS : PDF_WINGDINGS;
	else if (span_starts_nocase(name, "symbol"))
		font.signs = PDF_SYMBOL;
	else if (text_mentions(name, "cmex mathextension"))
		font.signs = PDF_TEX_LARGE_SIGNS;
	else if (text_mentions(name, "cmsy mathsymbols"))
		font.signs = PDF_TEX_SIGNS;
	else if (!name.len)
		font.signs = PDF_TEX_BITMAP;
	/* TeX's fonts differ from their third letter on. */
	for (size_t i = 0; i < name.len && i < (ascii_is_digit(name.data[name.len - 1]) ? 2U : 4U);
	     i++)
		font.family = font.family << 8 | (uint8_t)ascii_lower(name.data[i]);
	return font;
}

static uint32_t sign_at(const char *codes, const char *signs, uint32_t code)
{
	const char *found = code && code <= 0xFF ? strchr(codes, (int)code) : NULL;
	struct span rest = span_of(signs);

	if (!found)
		return 0;
	rest = span_after(rest, utf8_first(rest, (size_t)(found - codes)).len);
	return utf8_next(&rest);
}

static uint32_t symbol_at(uint32_t code)
{
	return sign_at(
		"abcdefghiklmnpqrstuwxyzDFGLPQSW-\xA3\xA5\xAC\xAD\xAE\xAF\xB0\xB1\xB3\xB4\xB7\xB8"
		"\xB9\xBB\xD6 ()+,./0123456789<=>%",
		"αβχδεφγηικλμνπθρστυωξψζΔΦΓΛΠΘΣΩ−≤∞←↑→↓°±≥×•÷≠≈√ ()+,./0123456789<=>%", code);
}

static uint32_t wingding_at(uint32_t code)
{
	return sign_at("\xFB\xFC\xFD\xFE\xA8oq\xA7ln\x9F\xD8v\xDF\xE0\xE1\xE2\xE8JKL ",
		       "✗✓☒☑☐☐❑▪●■•➢❖←→↑↓→☺😐☹ ", code);
}

uint32_t pdf_font_read(struct pdf_font *font, uint32_t character, double width_ems)
{
	uint32_t code = character & 0xFF;
	bool is_private = character - code == PRIVATE_CODES;

	if (font->signs == PDF_WINGDINGS && (is_private || character == code))
		return wingding_at(code) ?: PRIVATE_CODES + code;
	if (font->signs == PDF_SYMBOL && is_private)
		return symbol_at(code) ?: character;
	/* TeX's fonts often come with no map to Unicode, so that only their own codes are known. */
	if (font->signs == PDF_TEX_LARGE_SIGNS && (character == code || character >> 8 == 0xF8))
		return sign_at("PXQYRZS[T\\pqrstbcd", "∑∑∏∏∫∫⋃⋃⋂⋂√√√√√ˆˆˆ", character) ?: ' ';
	if (font->signs == PDF_TEX_SIGNS)
		return sign_at("01", "′∞", character) ?: character;
	if (font->signs == PDF_TEX_BITMAP && (character < ' ' || character == 0x88))
		return sign_at("\x10\x11\x15\x16\x1B\x1C\x1D\x1E\x1F\x88", "“”–—ﬀﬁﬂﬃﬄ•", character);
	switch (character) {
	case 'i':
	case 'l':
	case 't':
	case 'I':
	case '.':
		font->narrow = width_ems;
		break;
	case 'a':
	case 'e':
	case 'm':
	case 'o':
	case 'E':
	case 'N':
		font->wide = width_ems;
		break;
	default:
		font->has_ideographs |= pdf_is_unspaced(character);
	}
	return character;
}

uint32_t pdf_font_look(const struct pdf_font *font)
{
	bool is_mono = font->narrow > 0 && font->wide > 0 ? font->narrow > 0.97 * font->wide &&
								    font->narrow < 1.03 * font->wide
							  : font->look & PDF_MONO;

	return (font->look & ~PDF_MONO) |
	       (is_mono && !font->has_ideographs && !(font->look & PDF_MATH) ? PDF_MONO : 0);
}

bool pdf_is_unspaced(uint32_t character)
{
	if (character < 0x2E80)
		return false;

	int width = u_getIntPropertyValue((UChar32)character, UCHAR_EAST_ASIAN_WIDTH);

	return (width == U_EA_WIDE || width == U_EA_FULLWIDTH) &&
	       ublock_getCode((UChar32)character) != UBLOCK_HANGUL_SYLLABLES;
}
