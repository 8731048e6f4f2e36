/* Which blocks are headings, by tags, bookmarks or their type, and at what levels. */
#include <math.h>

#include "base/utf8.h"
#include "extract/pdf/blocks.h"

#define LEVELS 6
#define LINES_MAX 4
#define TEXT_MAX_CHARACTERS 220
#define KINDS_MAX 64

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

/* By size to half a point, and then by weight, capitals and slant. */
static double rank_of(const struct pdf_block *block)
{
	const struct pdf_line *line = block->lines;

	return round(line->size * (line->look & PDF_SCANNED ? 0.25 : 2)) * 8 +
	       (line->look & PDF_BOLD ? 4 : 0) + (pdf_is_in_capitals(pdf_line_span(line)) ? 2 : 0) +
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

	if (pdf_has_leader(text) || pdf_is_caption(text))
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

		if (utf8_count(words) > TEXT_MAX_CHARACTERS)
			continue;

		block->level = declared_level(block, words, outline)
				       ?: pdf_is_set_as_heading(blocks, i, words, norms) ? by_kind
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
