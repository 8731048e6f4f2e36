/* A summary stands apart from the text, often in the page's header, where the model doubts it. */
#include "extract/content/rules.h"

#define SUMMARY_MIN_LETTERS 30
#define SUMMARY_MIN_ECHO 0.7f
#define SUMMARY_MAX_BLOCKS 12 /* below the headline */

/* The same words are often there twice, in layouts for two sizes of screen. */
static bool is_kept_elsewhere(const struct block_map *map, const struct block *summary)
{
	FOR_EACH_BLOCK(block, map, map->boxes)
		if (block->kept && block->hash == summary->hash)
			return true;
	return false;
}

static bool repeats_description(const struct echo *echo)
{
	float most = echo->words * SUMMARY_MIN_ECHO;

	return echo->of_description > most && echo->of_title < most;
}

static bool is_summary(const struct block_map *map, const struct block *block)
{
	const struct box *box = &map->boxes[block->box], *outer = &map->boxes[box->parent];
	uint64_t marks = block->marks | box->marks;
	bool is_first_sentence = block->amount.prose && block - map->blocks == map->headline + 1;

	if (box_block_count(outer) == 1)
		marks |= outer->marks;
	if (block->condemned || block->amount.letters < SUMMARY_MIN_LETTERS ||
	    block->amount.linked > block->amount.letters / 2 ||
	    (marks | box->all_marks) & (MARK_FIGURE | NAMED_CAPTION))
		return false;
	if (repeats_description(&block->echo))
		return true;
	return (is_first_sentence || marks & NAMED_SUMMARY) &&
	       !(marks & (NAMED_AUTHOR | NAMED_DETAILS));
}

void keep_summary(struct block_map *map)
{
	if (map->headline == NO_BLOCK)
		return;

	uint32_t end = MIN(map->block_count, map->headline + SUMMARY_MAX_BLOCKS);

	for (uint32_t i = map->headline + 1; i < end; i++) {
		struct block *block = &map->blocks[i];

		if (block->kept && block->amount.prose)
			return;
		if (!is_summary(map, block))
			continue;
		if (!is_kept_elsewhere(map, block)) {
			block->kept = true;
			block_map_tally(map);
		}
		return;
	}
}
