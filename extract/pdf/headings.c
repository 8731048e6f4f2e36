/* Which blocks are headings, by tags, bookmarks, size and weight, and at what levels. */
#include <math.h>
#include <unicode/uchar.h>

#include "base/utf8.h"
#include "extract/pdf/blocks.h"

#define LEVELS 6
#define LINES_MAX 4
#define TEXT_MAX_CHARACTERS 220
#define PLAIN_MAX_CHARACTERS 120
#define KINDS_MAX 64

/* Of the body's size. */
#define LARGE 1.14
#define LARGE_IN_SCAN 1.45
#define LARGER 1.04
#define SMALL 0.82

/* How a heading is set. Those that are set alike have one level. */
struct kind {
	double rank;
	int level; /* that tags or bookmarks give it, or else its rank */
	int depth; /* of the shortest number that one has */
	size_t uses;
};

struct kinds {
	struct kind items[KINDS_MAX];
	size_t count;
};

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

static bool is_in_capitals(struct letters letters)
{
	return letters.upper >= 4 && !letters.lower;
}

/* The gap over a line, beyond the usual, in ems. At the top of a page or column it is endless. */
static double extra_space_over(const struct pdf_line *line, const struct pdf_norms *norms)
{
	return pdf_lies_under(line, line - 1)
		       ? (line->box.top - line[-1].box.bottom) / norms->size - (norms->leading - 1)
		       : HUGE_VAL;
}

/* Text that starts about where the heading does, or that it is centred over, must follow. */
static bool heads_something(const struct pdf_block *block, const struct pdf_block *next,
			    const struct pdf_norms *norms)
{
	const struct pdf_line *last = &block->lines[block->count - 1];

	return next && (next->lines->page != last->page || next->lines->box.top < last->box.top ||
			(next->lines->box.top - last->box.bottom < 5 * norms->size &&
			 next->lines->box.left < last->box.right + 4 * norms->size));
}

static bool is_followed_by_prose(const struct pdf_block *next)
{
	return next && (next->count > 1 || next->lines->text.bytes.len > 50 ||
			next->lines->marker.kind || pdf_section_depth(pdf_line_span(next->lines)));
}

/* Large type that is not bold is also that of a paper's authors, and of a lead paragraph. */
static bool is_plain_heading(const struct pdf_block *block, const struct pdf_block *next,
			     struct letters letters)
{
	return letters.characters < PLAIN_MAX_CHARACTERS && next &&
	       (next->lines->table || next->lines->page != block->lines->page ||
		(is_followed_by_prose(next) ? next->lines->size < block->lines->size
					    : fabs(next->lines->box.left - block->lines->box.left) <
						      2 * block->lines->size));
}

static bool is_set_as_heading(const struct pdf_blocks *blocks, size_t index, struct span text,
			      const struct pdf_norms *norms)
{
	const struct pdf_block *block = &blocks->items[index],
			       *next = index + 1 < blocks->count ? block + 1 : NULL;
	const struct pdf_line *line = block->lines;
	struct letters letters = letters_of(text);
	double scale = line->size / norms->size,
	       space = index ? extra_space_over(line, norms) : HUGE_VAL;
	uint32_t look = line->look & line[block->count - 1].look & ~norms->look;
	bool is_numbered = pdf_section_depth(text),
	     has_stop = span_ends(text, ".") || span_ends(text, "。");

	if (!letters.has_word || span_starts(text, "-") ||
	    letters.characters > TEXT_MAX_CHARACTERS || letters.all * 5 < letters.characters * 2 ||
	    line->has_columns || line->is_aside || pdf_has_leader(text) || pdf_is_caption(text) ||
	    span_ends(text, ",") || span_ends(text, ";") || line->marker.kind == PDF_BULLET ||
	    line->marker.kind == PDF_TASK)
		return false;
	if (look & PDF_SCANNED ? scale >= LARGE_IN_SCAN : scale >= LARGE)
		return scale >= 1.6 || is_numbered ||
		       (!has_stop && (look & PDF_BOLD || is_plain_heading(block, next, letters)));
	if (scale < SMALL || letters.characters > PLAIN_MAX_CHARACTERS ||
	    block->count > 2U + is_numbered || !heads_something(block, next, norms) ||
	    pdf_line_is_code(line, norms) ||
	    (u_islower((UChar32)pdf_first_character(text)) && !line->marker.kind && scale < LARGER))
		return false;
	if (look & PDF_BOLD)
		return (!has_stop || letters.characters < (is_numbered ? 60 : 30)) &&
		       (space > 0.1 || block[-1].level || is_followed_by_prose(next));
	if (has_stop || span_ends(text, ":") || line->has_math || look >> PDF_LINK_SHIFT ||
	    space < 0.3 || !is_followed_by_prose(next) || block->count > 1U + is_numbered)
		return false;
	if (is_in_capitals(letters))
		return true;
	if (is_numbered)
		return look & PDF_ITALIC || scale > LARGER || line->family != norms->family ||
		       (pdf_section_depth(text) > 1 && block->count == 1 &&
			letters.characters < 60 && next->count > 1);
	return letters.characters < 70 && scale > 0.95 && next->count > 1 &&
	       fabs(next->lines->size - norms->size) < 0.6 &&
	       (scale > LARGER || line->color != norms->color ||
		line->family != next->lines->family ||
		(look & ~next->lines->look & PDF_ITALIC &&
		 space > extra_space_over(next->lines, norms) + 0.1));
}

static double rank_of(const struct pdf_block *block)
{
	const struct pdf_line *line = block->lines;

	return round(line->size * (line->look & PDF_SCANNED ? 0.25 : 2)) * 8 +
	       (line->look & PDF_BOLD ? 4 : 0) +
	       (is_in_capitals(letters_of(pdf_line_span(line))) ? 2 : 0) +
	       !(line->look & PDF_ITALIC);
}

/* Kinds are kept from the most prominent down. NULL if there are too many. */
static struct kind *kind_of(struct kinds *kinds, const struct pdf_block *block)
{
	double rank = rank_of(block);
	size_t at = 0;

	while (at < kinds->count && kinds->items[at].rank > rank)
		at++;
	if (at < kinds->count && kinds->items[at].rank == rank)
		return &kinds->items[at];
	if (kinds->count == KINDS_MAX)
		return NULL;
	memmove(&kinds->items[at + 1], &kinds->items[at],
		(kinds->count++ - at) * sizeof(*kinds->items));
	kinds->items[at] = (struct kind){ rank };
	return &kinds->items[at];
}

/* 0 if neither tags nor bookmarks call it a heading. */
static int declared_level(const struct pdf_block *block, struct span text,
			  const struct pdf_outline *outline)
{
	struct span title = text;
	int page = block->lines->page;

	if (utf8_count(text) > TEXT_MAX_CHARACTERS || pdf_has_leader(text) || pdf_is_caption(text))
		return 0;
	if (pdf_section_depth(text))
		span_cut(&title, ' ');
	return block->lines->heading ?: pdf_outline_level(outline, text, page) ?: pdf_outline_level(outline, title, page);
}

/* The labels of a chart are each set their own way, so only kinds that recur take up a level. */
static void number_kinds(struct kinds *kinds)
{
	int last = 0;

	FOR_EACH_ITEM(kind, kinds) {
		bool takes_level = kind->uses > 1 || !last || kinds->count <= LEVELS / 2;

		kind->level = kind->level ?: last + 1;
		last = takes_level ? kind->level : last;
	}
}

void pdf_find_headings(struct pdf_blocks *blocks, const struct pdf_norms *norms,
		       const struct pdf_outline *outline)
{
	const int by_kind = -1;
	struct kinds kinds = { 0 };

	for (size_t i = 0; i < blocks->count; i++) {
		struct pdf_block *block = &blocks->items[i];

		if (block->lines->table || block->count > LINES_MAX)
			continue;

		AUTO(pdf_text) struct pdf_text text = pdf_block_text(block);
		struct span words = pdf_text_span(&text);
		int depth = pdf_section_depth(words);

		block->level = declared_level(block, words, outline)
				       ?: is_set_as_heading(blocks, i, words, norms) ? by_kind
										     : 0;

		struct kind *kind = block->level ? kind_of(&kinds, block) : NULL;

		if (!kind)
			continue;
		kind->uses++;
		if (block->level > 0 && (!kind->level || block->level < kind->level))
			kind->level = block->level;
		if (depth && (!kind->depth || depth < kind->depth))
			kind->depth = depth;
	}
	number_kinds(&kinds);
	FOR_EACH_ITEM(block, blocks) {
		const struct kind *kind = block->level == by_kind ? kind_of(&kinds, block) : NULL;
		int depth = pdf_section_depth(pdf_line_span(block->lines));

		if (block->level == by_kind)
			block->level = kind ? kind->level + (depth && kind->depth
								     ? MAX(depth - kind->depth, 0)
								     : 0)
					    : LEVELS;
		block->level = MIN(block->level, LEVELS);
	}
}
