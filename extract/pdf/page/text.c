#include "extract/pdf/page/text.h"

#include <math.h>
#include <unicode/ubidi.h>
#include <unicode/uchar.h>
#include <unicode/ustring.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/html/links.h"
#include "extract/pdf/page/fonts.h"

/* Gaps between words, in ems. */
#define SPACE_GAP 0.14
#define NARROWEST_SPACE 0.02
#define IDEOGRAPH_GAP 0.7

#define CODE_GAP_MAX 80
#define COMPOUND_PART_MAX 64
#define LINK_BITS (UINT32_MAX << PDF_LINK_SHIFT)

void pdf_text_release(struct pdf_text *text)
{
	buf_release(&text->bytes);
	buf_release(&text->looks);
}

uint32_t pdf_first_character(struct span text)
{
	return utf8_next(&text);
}

static uint32_t last_character(struct span text)
{
	return pdf_first_character(utf8_last(text));
}

static uint32_t look_at(const struct pdf_text *text, size_t at)
{
	uint32_t look;

	memcpy(&look, text->looks.data + at * sizeof(look), sizeof(look));
	return look;
}

static void add(struct pdf_text *text, struct span bytes, uint32_t look)
{
	char *room = buf_reserve(&text->looks, bytes.len * sizeof(look));

	for (size_t i = 0; i < bytes.len; i++)
		memcpy(room + i * sizeof(look), &look, sizeof(look));
	buf_add_span(&text->bytes, bytes);
	buf_set_len(&text->looks, text->bytes.len * sizeof(look));
}

/* A gap has the looks that both its sides have. */
static void add_gap(struct pdf_text *text, struct span gap, uint32_t next)
{
	uint32_t last = text->bytes.len ? look_at(text, text->bytes.len - 1) : 0;

	if (text->bytes.len)
		add(text, gap, (last ^ next) & LINK_BITS ? last & next & ~LINK_BITS : last & next);
}

bool pdf_is_spaced(const struct pdf_word *word)
{
	double gap = pdf_gap_before(word) / MAX(pdf_height(&word->box), pdf_height(&word[-1].box));

	if (word[-1].space_follows && gap > NARROWEST_SPACE && !(word->look & PDF_SCANNED))
		return true;
	if ((word->text.data[0] & 0x80) && pdf_is_unspaced(pdf_first_character(word->text)) &&
	    pdf_is_unspaced(last_character(word[-1].text)))
		return gap > IDEOGRAPH_GAP;
	/* One word that is drawn over another does not carry it on. */
	return gap > SPACE_GAP || (word[-1].space_follows && (word->look & PDF_SCANNED)) ||
	       (gap < -1 && !(word->look & PDF_SCRIPT));
}

static size_t spaces_before(const struct pdf_word *word)
{
	double each = pdf_width(&word[-1].box) / (double)utf8_count(word[-1].text);

	if ((word->look & word[-1].look & PDF_MONO) && each > 0 && pdf_gap_before(word) > each)
		return (size_t)lround(MIN(pdf_gap_before(word) / each, CODE_GAP_MAX));
	return pdf_is_spaced(word);
}

/* A page shows Hebrew and Arabic as they are seen, and text holds them as they are read. */
static void put_in_logical_order(struct pdf_text *text, size_t start)
{
	char *line = text->bytes.data + start;
	int32_t room = (int32_t)(text->bytes.len - start), len = 0;
	AUTO_FREE UChar *seen = xcalloc((size_t)room, sizeof(UChar)),
			*read = xcalloc((size_t)room, sizeof(UChar));
	UErrorCode status = U_ZERO_ERROR;
	UBiDi *bidi = allocated(ubidi_open());

	u_strFromUTF8(seen, room, &len, line, room, &status);
	ubidi_setReorderingMode(bidi, UBIDI_REORDER_INVERSE_LIKE_DIRECT);
	ubidi_setPara(bidi, seen, len, UBIDI_DEFAULT_LTR, NULL, &status);
	if (U_SUCCESS(status) && ubidi_getDirection(bidi) != UBIDI_LTR) {
		len = ubidi_writeReordered(bidi, read, room, UBIDI_KEEP_BASE_COMBINING, &status);
		u_strToUTF8(line, room, NULL, read, len, &status);
		/* The looks no longer lie under their words. */
		memset(text->looks.data + start * sizeof(uint32_t), 0,
		       (size_t)room * sizeof(uint32_t));
	}
	ubidi_close(bidi);
}

static bool may_run_leftwards(struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if ((text.data[i] >= '\xD6' && text.data[i] <= '\xE0') || text.data[i] == '\xEF')
			return true;
	return false;
}

void pdf_text_add_words(struct pdf_text *text, const struct pdf_word *words, size_t count)
{
	add_gap(text, SPAN("\n"), words->look);

	size_t start = text->bytes.len;

	for (size_t i = 0; i < count; i++) {
		for (size_t spaces = i ? spaces_before(&words[i]) : 0; spaces; spaces--)
			add_gap(text, SPAN(" "), words[i].look);
		add(text, words[i].text, words[i].look);
	}
	if (may_run_leftwards(span_after(pdf_text_span(text), start)))
		put_in_logical_order(text, start);
}

void pdf_text_add_text(struct pdf_text *text, const struct pdf_text *more)
{
	if (!more->bytes.len)
		return;
	add_gap(text, SPAN("\n"), look_at(more, 0));
	buf_add_span(&text->bytes, buf_span(&more->bytes));
	buf_add_span(&text->looks, buf_span(&more->looks));
}

static bool is_word_byte(char c)
{
	return ascii_is_alpha(c) || c & 0x80;
}

/* The two words on either side of the hyphen that ends `before`, as one in lower case. */
static char *compound_of(struct span before, struct span after)
{
	size_t start = before.len - 1, end = 0;

	while (start > 0 && before.len - start < COMPOUND_PART_MAX &&
	       is_word_byte(before.data[start - 1]))
		start--;
	while (end < MIN(after.len, COMPOUND_PART_MAX) && is_word_byte(after.data[end]))
		end++;

	AUTO_FREE char *joined =
		xasprintf("%.*s%.*s", SPAN_ARGS(span_after(before, start)), (int)end, after.data);

	return span_dup_lower(span_of(joined));
}

void pdf_note_compounds(struct pdf_context *context, struct span text)
{
	for (size_t i = 1; i + 1 < text.len; i++)
		if (text.data[i] == '-' && is_word_byte(text.data[i - 1]) &&
		    is_word_byte(text.data[i + 1])) {
			AUTO_FREE char *compound =
				compound_of(span_first(text, i + 1), span_after(text, i + 1));

			strset_add(&context->compounds, compound);
		}
}

/* Whether the last word of a line is the start of an address, which wraps with no space. */
static bool ends_within_url(struct span before)
{
	const char *space = memrchr(before.data, ' ', before.len);
	struct span word = span_after(before, space ? (size_t)(space - before.data) + 1 : 0);

	return (span_find(word, "://") || span_starts(word, "www.")) &&
	       strchr("/-_=?&", word.data[word.len - 1]);
}

static void wrap(struct pdf_text *out, struct span line, struct span after, uint32_t look,
		 const struct pdf_context *context)
{
	uint32_t first = pdf_first_character(after);
	bool has_hyphen = line.len > 1 && span_ends(line, "-") && line.data[line.len - 2] != ' ';

	if (ends_within_url(line))
		return;
	if (has_hyphen && is_word_byte(line.data[line.len - 2])) {
		AUTO_FREE char *compound = compound_of(line, after);

		if (u_islower((UChar32)first) && !strset_contains(&context->compounds, compound)) {
			buf_set_len(&out->bytes, out->bytes.len - 1);
			buf_set_len(&out->looks, out->bytes.len * sizeof(look));
		}
	} else if (!(has_hyphen && ascii_is_digit(line.data[line.len - 2])) &&
		   (!pdf_is_unspaced(first) || !pdf_is_unspaced(last_character(line)))) {
		add(out, SPAN(" "), look);
	}
}

static struct pdf_text unwrapped(const struct pdf_text *text, size_t from,
				 const struct pdf_context *context)
{
	struct pdf_text out = { 0 };

	for (struct span rest = span_after(pdf_text_span(text), from); rest.len;) {
		struct span line = span_cut(&rest, '\n');
		size_t at = (size_t)(line.data - text->bytes.data);

		buf_add_span(&out.bytes, line);
		buf_add(&out.looks, text->looks.data + at * sizeof(uint32_t),
			line.len * sizeof(uint32_t));
		if (line.len && rest.len)
			wrap(&out, line, rest, look_at(text, at + line.len), context);
	}
	return out;
}

/* A row of dots says no more than three of them. */
static void write_words(struct span words, struct inline_text *out)
{
	for (const char *dots;
	     (dots = span_find(words, ". . . . ") ?: span_find(words, "....."));) {
		inline_add_text(out, span_first(words, (size_t)(dots - words.data)));
		inline_add_text(out, SPAN(" ... "));
		words = span_after(words, (size_t)(dots - words.data));
		while (words.len && (words.data[0] == '.' || words.data[0] == ' '))
			words = span_after(words, 1);
	}
	inline_add_text(out, words);
}

static void write_run(struct span words, uint32_t look, struct inline_text *out)
{
	static const struct {
		enum pdf_look look;
		enum style style;
	} styles[] = { { PDF_STRUCK, STYLE_STRIKE },
		       { PDF_BOLD, STYLE_STRONG },
		       { PDF_ITALIC, STYLE_EMPHASIS },
		       { PDF_RAISED, STYLE_SUPERSCRIPT },
		       { PDF_LOWERED, STYLE_SUBSCRIPT } };
	size_t begun = 0;

	if (span_is_among(words, "® ™ © * ** † ‡") ||
	    (span_is_among(words, "st nd rd th") && ascii_is_digit(out->last)))
		look &= ~PDF_RAISED;
	if (look & PDF_MONO)
		look &= ~(PDF_BOLD | PDF_ITALIC);
	FOR_EACH(each, styles)
		begun += (look & each->look) && inline_begin_style(out, each->style);
	if (look & PDF_MONO)
		inline_add_code(out, words);
	else
		write_words(words, out);
	while (begun--)
		inline_end_style(out);
}

/* Writes what shares the link, or the lack of one, that byte `at` has. Returns where that ends. */
static size_t write_link(const struct pdf_text *text, size_t at, uint32_t muted,
			 const struct pdf_context *context, struct inline_text *out)
{
	uint32_t link = look_at(text, at) >> PDF_LINK_SHIFT;
	AUTO_FREE char *url =
		link ? links_resolve(context->base, span_of(context->urls->items[link - 1])) : NULL;
	bool begun = url && inline_begin_style(out, STYLE_LINK);

	/* Addresses are often set as code. */
	muted |= link ? PDF_MONO : 0;
	out->link_target = url;
	while (at < text->bytes.len && look_at(text, at) >> PDF_LINK_SHIFT == link) {
		uint32_t look = look_at(text, at) & ~muted;
		size_t start = at;

		while (at < text->bytes.len && (look_at(text, at) & ~muted) == look)
			at++;
		write_run((struct span){ text->bytes.data + start, at - start }, look, out);
	}
	if (begun)
		inline_end_style(out);
	return at;
}

void pdf_text_write(const struct pdf_text *text, size_t from, uint32_t muted,
		    const struct pdf_context *context, struct inline_text *out)
{
	AUTO(pdf_text) struct pdf_text whole = unwrapped(text, from, context);

	for (size_t at = 0; at < whole.bytes.len;)
		at = write_link(&whole, at, muted | context->muted | PDF_MATH | PDF_SCANNED,
				context, out);
}
