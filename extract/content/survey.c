#include "extract/content/survey.h"

#include "base/alloc.h"
#include "extract/content/groups.h"
#include "extract/content/hash.h"

#define PARAGRAPH_BASE_SCORE 100
#define PARAGRAPH_MAX_LETTERS 600
#define MENU_MAX_SHARE 0.8f
#define MARKS_OF_MENUS (MARK_NAV | MARK_FOOTER | NAMED_MENU | NAMED_FOOTER)
#define MARKS_OF_FRAME                                                                             \
	(MARKS_OF_MENUS | MARKS_OF_CLUTTER | MARK_ASIDE | MARK_DIALOG | NAMED_SIDEBAR)

static void find_outer_boxes(struct survey *survey)
{
	const struct block_map *map = survey->map;

	for (uint32_t i = 1; i < map->box_count; i++) {
		const struct box *box = &map->boxes[i];
		bool wrapped = box->amount.letters == map->boxes[box->parent].amount.letters;

		survey->boxes[i].outer = wrapped ? survey->boxes[box->parent].outer : box->parent;
	}
}

uint32_t survey_box_around(const struct survey *survey, const struct block *block)
{
	bool alone = survey->map->boxes[block->box].amount.letters == block->amount.letters;

	return alone ? survey->boxes[block->box].outer : block->box;
}

/* A paragraph speaks for the boxes around it, and most for the nearest. */
static void score_paragraph(struct survey *survey, const struct block *block)
{
	static const float shares[] = { 1, 0.5f, 0.17f };
	float score = PARAGRAPH_BASE_SCORE + MIN(block->amount.prose, PARAGRAPH_MAX_LETTERS);
	uint32_t box = survey_box_around(survey, block);

	survey->boxes[box].paragraphs++;
	FOR_EACH(part, shares) {
		survey->boxes[box].score += score * *part;
		if (!box)
			break;
		box = survey->boxes[box].outer;
	}
}

static void score_boxes(struct survey *survey)
{
	const struct block_map *map = survey->map;

	FOR_EACH_BLOCK(block, map, map->boxes)
		if (block->amount.prose)
			score_paragraph(survey, block);
	for (uint32_t i = 0; i < map->box_count; i++) {
		const struct amount *amount = &map->boxes[i].amount;

		survey->boxes[i].score *= 1 - amount->linked / (amount->letters + 1.0f);
		if (survey->boxes[i].score > survey->boxes[survey->best].score)
			survey->best = i;
	}
}

static void count_repeats(struct survey *survey, uint32_t *first)
{
	const struct block_map *map = survey->map;

	for (uint32_t i = 0; i < map->box_count; i++)
		first[i] = hash_mix(map->boxes[i].parent, map->boxes[i].kind);
	groups_find(first, map->box_count);
	for (uint32_t i = 0; i < map->box_count; i++)
		survey->boxes[first[i]].repeats++;
	for (uint32_t i = 0; i < map->box_count; i++)
		survey->boxes[i].repeats = survey->boxes[first[i]].repeats;
}

struct group {
	uint32_t blocks, letters, linked, prose;
};

static struct group_features describe_group(const struct group *group, const struct amount *total)
{
	if (!group->blocks)
		return (struct group_features){ 0 };
	return (struct group_features){
		.page_prose = fine_share(group->prose, total->prose),
		.linked = share(group->linked, group->letters),
		.prose = share(group->prose, group->letters),
		.block_letters = magnitude(group->letters / group->blocks),
		.blocks = magnitude(group->blocks),
	};
}

/* Groups the blocks by the tags on the way to them, or by the kinds of their box and its parent. */
static void describe_groups(struct survey *survey, uint32_t *first, bool by_path)
{
	const struct block_map *map = survey->map;
	AUTO_FREE struct group *groups = xcalloc(map->box_count, sizeof(*groups));

	first[0] = 0;
	for (uint32_t i = 1; i < map->box_count; i++) {
		const struct box *box = &map->boxes[i];

		first[i] = by_path ? hash_mix(first[box->parent], box->node->tag)
				   : hash_mix(box->kind, map->boxes[box->parent].kind);
	}
	groups_find(first, map->box_count);
	FOR_EACH_BLOCK(block, map, map->boxes) {
		struct group *group = &groups[first[block->box]];

		group->blocks += block->amount.letters > 0;
		group->letters += block->amount.letters;
		group->linked += block->amount.linked;
		group->prose += block->amount.prose;
	}
	for (uint32_t i = 0; i < map->box_count; i++) {
		struct box_survey *box = &survey->boxes[i], *leader = &survey->boxes[first[i]];
		struct group_features *features = by_path ? &box->same_path : &box->same_kind;

		if (box == leader)
			*features = describe_group(&groups[i], &map->boxes[0].amount);
		else
			*features = by_path ? leader->same_path : leader->same_kind;
	}
}

static struct box_features describe_box(const struct survey *survey, uint32_t index)
{
	const struct box *box = &survey->map->boxes[index];
	const struct box_survey *surveyed = &survey->boxes[index];
	const struct amount *amount = &box->amount, *total = &survey->map->boxes[0].amount;

	return (struct box_features){
		.page_letters = fine_share(amount->letters, total->letters),
		.page_prose = fine_share(amount->prose, total->prose),
		.linked = share(amount->linked, amount->letters),
		.prose = share(amount->prose, amount->letters),
		.block_letters = magnitude(amount->letters / box_block_count(box)),
		.blocks = magnitude(box_block_count(box)),
		.paragraphs = magnitude(surveyed->paragraphs),
		.images = share(amount->images, box_block_count(box)),
		.prices = fine_share(amount->prices, box_block_count(box)),
		.score = fine_share(surveyed->score, survey->boxes[survey->best].score),
		.repeats = magnitude(surveyed->repeats),
		.has_class = box->has_class,
	};
}

void inherit_marks(struct inherited_features *inherited, uint32_t marks, int8_t size)
{
	if (marks & MARKS_OF_FRAME)
		inherited->marked_as_frame = FEATURE_MAX - size;
	for (; marks; marks &= marks - 1)
		inherited->marked[__builtin_ctz(marks)] = MAX(size, 1);
}

static void inherit(struct survey *survey, uint32_t index)
{
	const struct box *box = &survey->map->boxes[index];
	const struct box *best = &survey->map->boxes[survey->best];
	const struct box_features *own = &survey->boxes[index].own;
	struct inherited_features *inherited = &survey->boxes[index].inherited;

	*inherited = survey->boxes[box->parent].inherited;
	inherit_marks(inherited, box->marks, own->page_letters);
	inherited->depth += inherited->depth < FEATURE_MAX;
	inherited->below_best += inherited->below_best < FEATURE_MAX;
	if (own->score >= inherited->best_score) {
		inherited->best_score = own->score;
		inherited->below_best = 0;
	}
	if (box_block_count(box) > 1 && own->repeats >= inherited->most_repeats) {
		inherited->most_repeats = own->repeats;
		inherited->repeated_letters = magnitude(box->amount.letters);
	}
	if (box_holds(box, survey->map->headline))
		inherited->with_headline = own->page_letters;
	if (box <= best && box->end >= best->end)
		inherited->with_best = share(best->amount.letters, box->amount.letters);
}

static bool is_plainly_menu(const struct block_map *map, const struct box *box)
{
	return box->marks & MARKS_OF_MENUS && box->amount.prose <= box->amount.letters / 4 &&
	       !box_holds(box, map->headline) &&
	       box->amount.letters < map->boxes[0].amount.letters * MENU_MAX_SHARE;
}

static void describe_boxes(struct survey *survey)
{
	for (uint32_t i = 0; i < survey->map->box_count; i++) {
		const struct box *box = &survey->map->boxes[i];
		struct box_survey *surveyed = &survey->boxes[i];

		surveyed->in_menu =
			survey->boxes[box->parent].in_menu || is_plainly_menu(survey->map, box);
		/* No block in such a box is scored. */
		if (!box->amount.letters ||
		    (surveyed->in_menu && box->amount.linked == box->amount.letters))
			continue;
		surveyed->own = describe_box(survey, i);
		inherit(survey, i);
	}
}

static struct page_features describe_page(const struct survey *survey)
{
	const struct block_map *map = survey->map;
	const struct amount *total = &map->boxes[0].amount;
	uint32_t best_prose = map->boxes[survey->best].amount.prose;
	uint32_t in_main = 0, in_article = 0, in_comment = 0, in_card = 0, in_forum = 0;

	FOR_EACH_BLOCK(block, map, map->boxes) {
		uint32_t marks = map->boxes[block->box].all_marks;
		uint32_t letters = block->amount.letters;

		in_main += marks & MARK_MAIN ? letters : 0;
		in_article += marks & MARK_ARTICLE ? letters : 0;
		in_comment += marks & NAMED_COMMENT ? letters : 0;
		in_card += marks & NAMED_CARD ? letters : 0;
		in_forum += marks & NAMED_FORUM ? letters : 0;
	}
	return (struct page_features){
		.letters = magnitude(total->letters),
		.prose = share(total->prose, total->letters),
		.linked = share(total->linked, total->letters),
		.prices = fine_share(total->prices, map->block_count),
		.best_share = share(best_prose, total->prose),
		.best_prose = magnitude(best_prose),
		.in_main = share(in_main, total->letters),
		.in_article = share(in_article, total->letters),
		.in_comment = share(in_comment, total->letters),
		.in_card = share(in_card, total->letters),
		.in_forum = share(in_forum, total->letters),
	};
}

void survey_take(struct survey *survey, const struct block_map *map)
{
	AUTO_FREE uint32_t *keys = xcalloc(map->box_count, sizeof(*keys));

	*survey = (struct survey){ map, xcalloc(map->box_count, sizeof(*survey->boxes)) };
	find_outer_boxes(survey);
	score_boxes(survey);
	count_repeats(survey, keys);
	describe_groups(survey, keys, true);
	describe_groups(survey, keys, false);
	describe_boxes(survey);
	survey->page = describe_page(survey);
}

void survey_release(struct survey *survey)
{
	free(survey->boxes);
	*survey = (struct survey){ 0 };
}
