/* Names are only hints: a manual's section on cookies is named like a cookie notice. */
#include "extract/content/rules.h"

/* The model overrules a name if the box has this mean chance, or this share of what is kept. */
#define CLUTTER_MAX_CHANCE 0.3f
#define CLUTTER_MAX_SHARE 0.15f
#define COMMENTS_MAX_CHANCE 0.6f
#define COMMENTS_SURE_CHANCE 0.8f
#define ARTICLE_MIN_PROSE 1000
#define DECLARED_MIN_PROSE 300
#define NOTICE_MAX_LETTERS 300
#define NOTICE_MAX_CHANCE 0.9f

/* Letters of prose. */
struct balance {
	uint32_t comments, comments_kept;
	float comments_expected;
	uint32_t rest_kept, rest_in_article;
	const struct block *longest; /* of the rest */
};

static struct balance weigh_comments(const struct block_map *map)
{
	struct balance balance = { 0 };

	FOR_EACH_BLOCK(block, map, map->boxes) {
		uint64_t marks = map->boxes[block->box].all_marks;
		uint32_t prose = block->amount.prose;

		if (marks & NAMED_COMMENT) {
			balance.comments += prose;
			balance.comments_kept += block->kept ? prose : 0;
			balance.comments_expected += block->chance * prose;
		} else if (block->kept) {
			balance.rest_kept += prose;
			balance.rest_in_article += marks & MARK_ARTICLE ? prose : 0;
			if (!balance.longest || prose > balance.longest->amount.prose)
				balance.longest = block;
		}
	}
	return balance;
}

/* A forum sets its first post as it sets the replies. */
static bool is_set_like_comments(const struct block_map *map, const struct block *block)
{
	const struct box *text = &map->boxes[block->box];

	while (text != map->boxes && (!text->has_class || text->node->tag == TAG_P))
		text = &map->boxes[text->parent];
	FOR_EACH_BOX(box, map)
		if (box->kind == text->kind && box->all_marks & NAMED_COMMENT && box->kept)
			return true;
	return false;
}

static bool comments_are_content(const struct block_map *map)
{
	struct balance balance = weigh_comments(map);

	if (!balance.longest || map->boxes[balance.longest->box].all_marks & NAMED_FORUM ||
	    is_set_like_comments(map, balance.longest))
		return true;
	if (balance.rest_in_article >= DECLARED_MIN_PROSE)
		return balance.comments_expected > balance.comments * COMMENTS_SURE_CHANCE;
	if (balance.rest_kept < ARTICLE_MIN_PROSE)
		return balance.comments_kept > balance.rest_kept;
	return balance.comments_expected > balance.comments * COMMENTS_MAX_CHANCE;
}

/* The model thinks well of any sentence that stands in the main text. */
static bool is_notice_in_text(const struct block_map *map, const struct box *box)
{
	const struct box *text = &map->boxes[box->parent];

	return box->eligible <= NOTICE_MAX_LETTERS && box->eligible < text->amount.prose / 2 &&
	       text->kept > map->boxes[0].kept / 2 && text->amount.prose > text->eligible * 0.7;
}

/* Whether the model lets a box be called clutter. */
static bool is_dispensable(const struct block_map *map, const struct box *box)
{
	if (is_notice_in_text(map, box))
		return box->expected <= box->eligible * NOTICE_MAX_CHANCE;
	return box->expected <= box->eligible * CLUTTER_MAX_CHANCE &&
	       box->kept <= map->boxes[0].kept * CLUTTER_MAX_SHARE;
}

static bool announces_clutter(const struct block *block)
{
	return block->phrase == PHRASE_WIDGET && block->amount.letters <= NOTICE_MAX_LETTERS;
}

static bool is_clutter(const struct block_map *map, const struct box *box, uint64_t names)
{
	uint64_t marks = box->marks & box->all_marks;

	if (marks & MARK_MAIN || !box->eligible || box_holds(box, map->headline))
		return false;
	/* A table with column headings holds data. */
	if (box->marks & MARK_TABLE && map->boxes[map->blocks[box->first].box].node->tag == TAG_TH)
		return false;
	if (marks & names && !(marks & MARK_HEADING))
		return marks & names & NAMED_COMMENT || is_dispensable(map, box);
	return is_dispensable(map, box) && announces_clutter(&map->blocks[box->first]);
}

static bool is_overlay(const struct block_map *map, const struct box *box)
{
	return box->marks & NAMED_NOTICE && !box_holds(box, map->headline) &&
	       map->boxes[0].amount.prose - box->amount.prose >= DECLARED_MIN_PROSE &&
	       node_find(box->node, TAG_BUTTON) && !node_find(box->node, TAG_MAIN) &&
	       !node_find(box->node, TAG_PRE);
}

void condemn_overlays(struct block_map *map)
{
	if (map->headline == NO_BLOCK)
		return;
	FOR_EACH_INNER(box, map, map->boxes)
		if (is_overlay(map, box))
			block_map_condemn(map, box->first, box->end);
	block_map_tally(map);
}

void condemn_clutter(struct block_map *map)
{
	uint64_t names = MARKS_OF_CLUTTER & ~(comments_are_content(map) ? NAMED_COMMENT : 0);

	for (uint32_t i = 1; i < map->box_count; i++) {
		const struct box *box = &map->boxes[i];

		if (is_clutter(map, box, names)) {
			block_map_condemn(map, box->first, box->end);
			i = box->box_end - 1;
		}
	}
	block_map_tally(map);
}
