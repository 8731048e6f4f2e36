/* Whether a block is set as a heading: by its size, its weight, and the space around it. */
#include <math.h>
#include <unicode/uchar.h>

#include "base/utf8.h"
#include "extract/pdf/blocks.h"

/* Of the body's size. */
#define HUGE_TYPE 1.6
#define LARGE 1.14
#define LARGE_IN_SCAN 1.45
#define LARGER 1.04
#define SMALLER 0.95
#define SMALL 0.82

/* In characters. The less its type sets a heading off, the shorter it must be. */
#define LONG_HEADING 120
#define SHORT_HEADING 60
#define PROSE_LINE 50

/* In ems, beyond the usual space between lines. */
#define SOME_SPACE 0.1
#define CLEAR_SPACE 0.3

struct letters {
	size_t all, upper, lower, characters;
	bool has_word;
};

static struct letters letters_of(struct span text)
{
	struct letters letters = { 0 };

	for (size_t run = 0; text.len; letters.characters++) {
		UChar32 c = (UChar32)utf8_next(&text);

		letters.all += u_isalpha(c);
		letters.upper += u_isupper(c);
		letters.lower += u_islower(c);
		run = u_isalpha(c) ? run + 1 + (c > 0x2E80 || u_isupper(c)) : 0;
		letters.has_word |= run >= 3;
		letters.characters -= c == ' ';
	}
	return letters;
}

bool pdf_is_in_capitals(struct span text)
{
	struct letters letters = letters_of(text);

	return letters.upper >= 4 && !letters.lower;
}

struct candidate {
	const struct pdf_block *block, *next; /* the latter may be NULL */
	const struct pdf_line *line;	      /* its first */
	const struct pdf_norms *norms;
	struct span text;
	size_t characters;
	uint32_t look; /* that the body lacks */
	double scale, space;
	bool is_numbered, has_stop, follows_heading;
};

/* At the top of a page or column it is endless. */
static double extra_space_over(const struct pdf_line *line, const struct pdf_norms *norms)
{
	if (!pdf_lies_under(line, line - 1))
		return HUGE_VAL;
	return (line->box.top - line[-1].box.bottom) / norms->size - (norms->leading - 1);
}

/* It is no formula, option, list item, caption, entry of contents or part of a sentence. */
static bool reads_as_heading(const struct candidate *c, struct letters letters)
{
	enum pdf_marker_kind marker = c->line->marker.kind;

	if (!letters.has_word || letters.all * 5 < letters.characters * 2 ||
	    span_starts(c->text, "-"))
		return false;
	if (marker == PDF_BULLET || marker == PDF_TASK || c->line->has_columns || c->line->is_aside)
		return false;
	return !pdf_has_leader(c->text) && !pdf_is_caption(c->text) && !span_ends(c->text, ",") &&
	       !span_ends(c->text, ";");
}

/* The labels of a chart have nothing close under them. */
static bool heads_something(const struct candidate *c)
{
	const struct pdf_line *last = &c->line[c->block->count - 1],
			      *next = c->next ? c->next->lines : NULL;
	double em = c->norms->size;

	if (!next || next->page != last->page || next->box.top < last->box.top)
		return next;
	return next->box.top - last->box.bottom < 5 * em &&
	       next->box.left < last->box.right + 4 * em;
}

static bool is_followed_by_prose(const struct candidate *c)
{
	const struct pdf_line *next = c->next ? c->next->lines : NULL;

	return next && (c->next->count > 1 || next->text.bytes.len > PROSE_LINE ||
			next->marker.kind || pdf_section_depth(pdf_line_span(next)));
}

/* Large type that is not bold is also that of a paper's authors, and of a lead paragraph. */
static bool is_large_heading(const struct candidate *c)
{
	const struct pdf_line *next = c->next ? c->next->lines : NULL;

	if (c->scale >= HUGE_TYPE || c->is_numbered)
		return true;
	if (c->has_stop || (c->look & PDF_BOLD))
		return !c->has_stop;
	if (!next || c->characters >= LONG_HEADING)
		return false;
	if (next->table || next->page != c->line->page)
		return true;
	return is_followed_by_prose(c)
		       ? next->size < c->line->size
		       : fabs(next->box.left - c->line->box.left) < 2 * c->line->size;
}

static bool is_bold_heading(const struct candidate *c)
{
	bool is_sentence = c->has_stop && c->characters >= SHORT_HEADING / (c->is_numbered ? 1 : 2);

	return !is_sentence &&
	       (c->space > SOME_SPACE || c->follows_heading || is_followed_by_prose(c));
}

/* With neither size nor weight, it takes clear space and one more sign. */
static bool is_modest_heading(const struct candidate *c)
{
	bool is_link = c->look >> PDF_LINK_SHIFT,
	     is_short = c->block->count == 1 && c->characters < SHORT_HEADING;

	if (c->has_stop || span_ends(c->text, ":") || c->line->has_math || is_link ||
	    c->space < CLEAR_SPACE || !is_followed_by_prose(c) ||
	    c->block->count > 1U + c->is_numbered)
		return false;
	if (pdf_is_in_capitals(c->text))
		return true;

	const struct pdf_line *next = c->next->lines;
	bool heads_paragraph = c->next->count > 1;

	if (c->is_numbered)
		return (c->look & PDF_ITALIC) || c->scale > LARGER ||
		       c->line->family != c->norms->family ||
		       (pdf_section_depth(c->text) > 1 && is_short && heads_paragraph);
	if (!is_short || c->scale <= SMALLER || !heads_paragraph ||
	    fabs(next->size / c->norms->size - 1) > 1 - SMALLER)
		return false;
	if (c->scale > LARGER || c->line->color != c->norms->color ||
	    c->line->family != next->family)
		return true;
	return (c->look & ~next->look & PDF_ITALIC) &&
	       c->space > extra_space_over(next, c->norms) + SOME_SPACE;
}

bool pdf_is_set_as_heading(const struct pdf_blocks *blocks, size_t index, struct span text,
			   const struct pdf_norms *norms)
{
	const struct pdf_block *block = &blocks->items[index];
	struct letters letters = letters_of(text);
	struct candidate c = {
		.block = block,
		.next = index + 1 < blocks->count ? block + 1 : NULL,
		.line = block->lines,
		.norms = norms,
		.text = text,
		.characters = letters.characters,
		.look = block->lines->look & block->lines[block->count - 1].look & ~norms->look,
		.scale = block->lines->size / norms->size,
		.space = index ? extra_space_over(block->lines, norms) : HUGE_VAL,
		.is_numbered = pdf_section_depth(text),
		.has_stop = span_ends(text, ".") || span_ends(text, "。"),
		.follows_heading = index && block[-1].level,
	};
	bool starts_small = u_islower((UChar32)pdf_first_character(text)) && !c.line->marker.kind;

	if (!reads_as_heading(&c, letters))
		return false;
	if (c.scale >= (c.look & PDF_SCANNED ? LARGE_IN_SCAN : LARGE))
		return is_large_heading(&c);
	if (c.scale < SMALL || c.characters > LONG_HEADING || block->count > 2U + c.is_numbered ||
	    !heads_something(&c) || pdf_line_is_code(c.line, norms) ||
	    (starts_small && c.scale < LARGER))
		return false;
	return c.look & PDF_BOLD ? is_bold_heading(&c) : is_modest_heading(&c);
}
