#include "extract/documents/common/symbols.h"

#include "base/utf8.h"

#define PRIVATE_BASE 0xF000

/* From 0x20 and from 0xA0. */
static const char symbol_low[] = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
				 "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
static const char symbol_high[] = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉"
				  "∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭";

/* Those that carry meaning in forms and lists. */
static const struct {
	enum symbol_font font;
	const char *codes, *shown;
} dingbats[] = {
	{ FONT_WINGDINGS,
	  "()*JKLlnopqruv\x9F\xA1\xA7\xA8\xAB\xD8\xDF\xE0\xE1\xE2\xE7\xE8\xF0\xF3\xFB\xFC\xFD\xFEx",
	  "☎✆✉☺😐☹●■☐☐☐☐◆❖•○▪☐★➢←→↑↓←→⇨⇔✗✓☒☑☒" },
	{ FONT_WINGDINGS_2, "OPQRST\xA3*", "✗✓☒☑☒☒☐☐" },
};

enum symbol_font symbol_font_named(struct span name)
{
	if (span_equals_nocase(name, "Symbol"))
		return FONT_SYMBOL;
	if (span_equals_nocase(name, "Wingdings"))
		return FONT_WINGDINGS;
	return span_equals_nocase(name, "Wingdings 2") ? FONT_WINGDINGS_2 : FONT_ORDINARY;
}

static uint32_t character_at(const char *characters, size_t index)
{
	struct span rest = span_of(characters);

	rest = span_after(rest, utf8_first(rest, index).len);
	return rest.len ? utf8_next(&rest) : 0;
}

static uint32_t shown_for(enum symbol_font font, uint8_t code)
{
	if (font == FONT_SYMBOL)
		return code >= 0xA0 ? character_at(symbol_high, code - 0xA0U)
				    : character_at(symbol_low, code - 0x20U);
	FOR_EACH(set, dingbats) {
		const char *at = set->font == font ? strchr(set->codes, code) : NULL;

		if (at)
			return character_at(set->shown, (size_t)(at - set->codes));
	}
	return 0;
}

void symbol_add(struct buf *out, enum symbol_font font, uint32_t code)
{
	uint32_t low = code >> 8 == PRIVATE_BASE >> 8 ? code - PRIVATE_BASE : code;

	if (low == ' ' || (font != FONT_ORDINARY && low < ' '))
		buf_add_char(out, ' ');
	else if (font != FONT_ORDINARY && low <= 0xFF)
		utf8_add(out, shown_for(font, (uint8_t)low) ?: UTF8_REPLACEMENT);
	else
		utf8_add(out, code < ' ' || code > 0xFFFF || (code >= 0xD800 && code < 0xE000)
				      ? UTF8_REPLACEMENT
				      : code);
}

struct span symbols_decode(struct span text, enum symbol_font font, struct buf *storage)
{
	if (font == FONT_ORDINARY)
		return text;
	buf_set_len(storage, 0);
	while (text.len)
		symbol_add(storage, font, utf8_next(&text));
	return buf_span(storage);
}
