/* From glyphs to words. */
#include <math.h>
#include <unicode/unorm2.h>

#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/pdf/page/canvas.h"
#include "extract/pdf/page/fonts.h"
#include "extract/pdf/page/rows.h"

#define UNREADABLE_POINTS 1.2
#define INVISIBLE_OPACITY 0.04
#define FAINT_OPACITY 0.65
/* Scans are seldom quite straight. This is the sine of five degrees. */
#define SKEW_MAX 0.087

/* In ems. */
#define WORD_GAP 0.1
#define OVERLAP_MAX 0.5
#define LINE_SHIFT 0.1
#define SLANTED_GAP 1.5
#define DOUBLE_STRIKE 0.1

#define SOFT_HYPHEN 0xAD
#define DOTLESS_I 0x131

static int turns_of(struct pdf_point along)
{
	if (fabs(along.y) < SKEW_MAX)
		return along.x > 0 ? 0 : 2;
	return fabs(along.x) >= SKEW_MAX ? PDF_SLANTED : along.y > 0 ? 1 : 3;
}

static struct pdf_box upright_box(const struct pdf_glyph *glyph, struct pdf_point along)
{
	double x = glyph->origin.x * along.x + glyph->origin.y * along.y;
	double y = glyph->origin.y * along.x - glyph->origin.x * along.y;

	return (struct pdf_box){ x, y - (1 - PDF_DESCENT) * glyph->size,
				 x + glyph->advance.x * along.x + glyph->advance.y * along.y,
				 y + PDF_DESCENT * glyph->size };
}

static struct pdf_box box_on_page(struct pdf_box box, struct pdf_point along, int turns)
{
	if (turns != PDF_SLANTED)
		return pdf_box_turned(box, (4 - turns) % 4);

	double x = box.left * along.x - box.bottom * along.y;
	double y = box.left * along.y + box.bottom * along.x;

	return (struct pdf_box){ x, y - pdf_height(&box), x + pdf_height(&box), y };
}

/* groff sets the hyphens of an option as minus signs, which no search for it would find. */
static void add_spelling(struct buf *out, struct span text, bool is_math)
{
	static const char *const ligatures[] = { "ff", "fi", "fl", "ffi", "ffl", "st", "st" };
	bool has_letters = false, is_double_minus = span_starts(text, "−−");

	for (size_t i = 0; i < text.len && !is_math; i++)
		has_letters |= ascii_is_alpha(text.data[i]);
	while (text.len) {
		uint32_t c = utf8_next(&text);

		if (c >= 0xFB00 && c < 0xFB00 + LENGTH(ligatures))
			buf_add_string(out, ligatures[c - 0xFB00]);
		else if ((c == 0x2212 && (has_letters || is_double_minus)) || c == 0x2010 ||
			 c == 0x2011 || (c == SOFT_HYPHEN && (!text.len || !has_letters)))
			buf_add_char(out, '-');
		else
			utf8_add(out, c);
	}
}

static struct span spelling_of(struct pdf_canvas *canvas)
{
	struct span text = buf_span(&canvas->text);
	AUTO(buf) struct buf spelled = { 0 }, visible = { 0 };
	bool is_ascii = true;

	for (size_t i = 0; i < text.len; i++)
		is_ascii &= !(text.data[i] & 0x80);
	if (is_ascii)
		return arena_copy(&canvas->page.arena, span_trim(text));
	add_spelling(&spelled, text, canvas->word.font->look & PDF_MATH);
	canvas->page.hidden_chars += text_add_visible(&visible, buf_span(&spelled));
	return arena_copy(&canvas->page.arena, span_trim(buf_span(&visible)));
}

void pdf_end_word(struct pdf_canvas *canvas)
{
	struct pdf_words *words = &canvas->page.words;
	struct pdf_word *word = &canvas->word;

	if (!canvas->text.len)
		return;
	word->text = spelling_of(canvas);
	word->box = box_on_page(word->box, canvas->along, word->turns);
	buf_set_len(&canvas->text, 0);
	if (!word->text.len)
		return;
	/* An index is nearly always drawn next to its base, which rows alone may not show. */
	if (words->count && !word->turns && !words->items[words->count - 1].turns)
		pdf_find_script(&words->items[words->count - 1], word);
	pdf_words_add(words, word);
}

/* The combining form of an accent that stands alone, or 0. */
static uint32_t combining_form(uint32_t c)
{
	static const uint16_t forms[][2] = {
		{ '`', 0x300 },	  { 0xB4, 0x301 },  { 0x2C6, 0x302 }, { 0x2DC, 0x303 },
		{ 0xAF, 0x304 },  { 0x2D8, 0x306 }, { 0x2D9, 0x307 }, { 0xA8, 0x308 },
		{ 0x2DA, 0x30A }, { 0x2DD, 0x30B }, { 0x2C7, 0x30C }, { 0xB8, 0x327 },
		{ 0x2DB, 0x328 },
	};

	for (size_t i = 0; (c == '`' || c >= 0xA8) && i < LENGTH(forms); i++)
		if (forms[i][0] == c)
			return forms[i][1];
	return 0;
}

/* TeX draws an accent and its letter one over the other, in either order. */
static bool put_accent(struct pdf_canvas *canvas, uint32_t c, const struct pdf_box *box)
{
	bool is_after = combining_form(c);
	uint32_t accent = combining_form(is_after ? c : canvas->last);
	uint32_t letter = is_after ? canvas->last : c;
	const struct pdf_box *under = is_after ? &canvas->last_box : box;
	struct pdf_point over = pdf_middle(is_after ? box : &canvas->last_box);
	UErrorCode status = U_ZERO_ERROR;

	if (!accent || over.x <= under->left || over.x >= under->right ||
	    fabs(over.y - pdf_middle(under).y) > pdf_height(under) / 2)
		return false;
	letter = letter == DOTLESS_I ? 'i' : letter;

	UChar32 both = unorm2_composePair(unorm2_getNFCInstance(&status), (UChar32)letter,
					  (UChar32)accent);

	buf_set_len(&canvas->text, canvas->text.len - utf8_last(buf_span(&canvas->text)).len);
	if (!canvas->text.len)
		canvas->word.box = *under;
	canvas->word.box.right = under->right;
	utf8_add(&canvas->text, both > 0 ? (uint32_t)both : letter);
	if (both <= 0)
		utf8_add(&canvas->text, accent);
	canvas->last_box = *under;
	canvas->last = 0;
	return true;
}

/* Some make bold type by drawing each glyph again, a hair to one side. */
static bool strikes_again(const struct pdf_canvas *canvas, uint32_t c, const struct pdf_box *box)
{
	double slack = DOUBLE_STRIKE * pdf_height(box);

	return c == canvas->last && fabs(box->left - canvas->last_box.left) < slack &&
	       fabs(box->top - canvas->last_box.top) < slack && pdf_width(box) > 2 * slack;
}

static bool goes_on(const struct pdf_word *word, const struct pdf_word *next)
{
	double size = pdf_height(&word->box), gap = next->box.left - word->box.right;

	if (word->turns != next->turns || gap < -OVERLAP_MAX * size ||
	    fabs(next->box.bottom - word->box.bottom) > LINE_SHIFT * size)
		return false;
	if (word->turns == PDF_SLANTED)
		return gap < SLANTED_GAP * size;
	return gap < WORD_GAP * size && !word->space_follows && word->font == next->font &&
	       word->look == next->look && word->color == next->color &&
	       word->is_unpainted == next->is_unpainted && word->tag.cell == next->tag.cell &&
	       fabs(pdf_height(&next->box) - size) < 0.05 * size;
}

static uint32_t link_at(const struct pdf_canvas *canvas, struct pdf_point point)
{
	for (size_t i = 0; i < canvas->link_count; i++)
		if (pdf_box_holds(&canvas->links[i].box, point))
			return canvas->links[i].number << PDF_LINK_SHIFT;
	return 0;
}

static bool is_character(uint32_t c)
{
	return c >= ' ' && (c < 0x7F || c >= 0xA0) && (c < 0xD800 || c > 0xDFFF) && c != 0xFFFD &&
	       c <= 0x10FFFF;
}

static void add_glyph(struct pdf_canvas *canvas, const struct pdf_glyph *glyph, uint32_t first,
		      const struct pdf_word *next, struct pdf_point along)
{
	struct pdf_word *word = &canvas->word;

	if (canvas->text.len && word->turns == next->turns && glyph->length == 1) {
		if (strikes_again(canvas, first, &next->box) ||
		    put_accent(canvas, first, &next->box))
			return;
	}
	if (!goes_on(word, next))
		pdf_end_word(canvas);
	if (!canvas->text.len) {
		*word = *next;
		word->sequence = canvas->sequence++;
		canvas->along = along;
	} else if (TAKE(word->space_follows) ||
		   next->box.left - word->box.right >= WORD_GAP * glyph->size) {
		buf_add_char(&canvas->text, ' ');
	}
	word->box.right = MAX(word->box.right, next->box.right);
	canvas->last = glyph->length == 1 ? first : 0;
	canvas->last_box = next->box;
	utf8_add(&canvas->text, first);
	for (size_t i = 1; i < glyph->length; i++)
		utf8_add(&canvas->text, is_character(glyph->text[i]) ? glyph->text[i] : ' ');
}

void pdf_draw_glyph(struct pdf_canvas *canvas, const struct pdf_glyph *glyph)
{
	static const struct pdf_point axes[] = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } };
	struct pdf_point along = glyph->direction;
	double length = sqrt(along.x * along.x + along.y * along.y);

	along = (struct pdf_point){ along.x / length, along.y / length };

	int turns = turns_of(along);
	struct pdf_box box = upright_box(glyph, along = turns == PDF_SLANTED ? along : axes[turns]);
	bool is_placed = pdf_box_tidy(&box) && glyph->size >= UNREADABLE_POINTS;
	uint32_t first = glyph->length ? glyph->text[0] : 0;

	if (is_placed)
		first = pdf_font_read(glyph->font, first, pdf_width(&box) / glyph->size);
	if (glyph->length == 1 && utf8_is_space(first)) {
		canvas->word.space_follows = true;
		canvas->last = 0;
		return;
	}

	struct pdf_box place = box_on_page(box, along, turns);

	place.right += WORD_GAP; /* a mark has no width of its own */
	if (!is_placed || !pdf_boxes_meet(&place, &glyph->paint.clip)) {
		canvas->page.hidden_chars += glyph->length;
		return;
	}
	if (!is_character(first)) {
		/* The pieces of a formula's large brackets have no meaning of their own. */
		if (glyph->font->look & PDF_MATH || pdf_width(&box) == 0 || first == '\r' ||
		    first == '\n')
			return;
		canvas->page.unknown_glyphs++;
		first = UTF8_REPLACEMENT;
	}

	struct pdf_word next = {
		.box = box,
		.font = glyph->font,
		.tag = glyph->tag,
		.look = link_at(canvas, pdf_middle(&place)) | (glyph->is_outlined ? PDF_BOLD : 0),
		.color = glyph->paint.color,
		.turns = (uint8_t)turns,
		.is_unpainted = !glyph->is_painted || glyph->paint.opacity < INVISIBLE_OPACITY,
		.is_faint = glyph->paint.opacity < FAINT_OPACITY,
	};

	add_glyph(canvas, glyph, first, &next, along);
}
