#include "extract/content/wrappers.h"

/* Letters of prose: what may come between a headline and its text, and the least text. */
#define LEAD_MAX_PROSE 250
#define TEXT_MIN_PROSE 250

#define MISLEADING_NAMES                                                                           \
	(MARKS_OF_CLUTTER | NAMED_MENU | NAMED_HEADER | NAMED_FOOTER | NAMED_SIDEBAR |             \
	 NAMED_CONTENTS)

static uint32_t unframed_prose(const struct block_map *map, const struct block *block)
{
	uint64_t frame = MARK_NAV | MARK_FOOTER | MARK_ASIDE | MARK_DIALOG;

	return map->boxes[block->box].all_marks & frame ? 0 : block->amount.prose;
}

/* Whether a main or an article lies between the box and the outermost name that could mislead. */
static bool is_declared_within_names(const struct block_map *map, const struct box *box)
{
	while (box != map->boxes && !(box->marks & (MARK_MAIN | MARK_ARTICLE)))
		box = &map->boxes[box->parent];
	return box->all_marks & MISLEADING_NAMES;
}

/* The box with the first paragraphs under the headline, if they are plainly the page's text. */
static const struct box *find_text(const struct block_map *map)
{
	uint32_t total = 0, passed = 0;

	FOR_EACH_BLOCK(block, map, map->boxes)
		total += unframed_prose(map, block);
	for (uint32_t i = map->headline == NO_BLOCK ? 0 : map->headline + 1;
	     i < map->block_count && passed <= LEAD_MAX_PROSE; i++) {
		const struct block *block = &map->blocks[i];

		if (!unframed_prose(map, block))
			continue;

		const struct box *box = box_around(map, block);
		uint32_t prose = box->amount.prose;

		if (box->all_marks & MISLEADING_NAMES && prose > 2 * passed &&
		    (prose > total / 2 ||
		     (prose >= TEXT_MIN_PROSE && is_declared_within_names(map, box))))
			return box;
		passed += block->amount.prose;
	}
	return map->boxes;
}

bool wrappers_clear_names(struct block_map *map)
{
	uint32_t text = find_text(map) - map->boxes;

	for (uint32_t i = text; i; i = map->boxes[i].parent)
		map->boxes[i].marks &= ~MISLEADING_NAMES;
	return text;
}
