#include "extract/content/survey.h"

#include "base/alloc.h"
#include "extract/content/groups.h"
#include "extract/content/hash.h"
#include "extract/content/links.h"

#define PARAGRAPH_BASE_SCORE 100
#define PARAGRAPH_MAX_LETTERS 600
#define CARD_MAX_LETTERS 900
#define HEADLINE_MIN_LIKENESS 0.4f
/* A paragraph counts for half after this many letters below the headline, and for little above it.
 */
#define STORY_REACH 1000
#define ABOVE_HEADLINE 0.1f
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

/* Many pages set their headline in a plain div. */
static uint32_t guess_headline(const struct block_map *map)
{
	uint32_t best = NO_BLOCK, words = map->full_echo.of_title;
	float best_likeness = HEADLINE_MIN_LIKENESS;

	for (uint32_t i = 0; i < map->block_count; i++) {
		const struct block *block = &map->blocks[i];
		float likeness = 2.0f * block->echo.of_title / (block->echo.words + words + 1);

		if (block->amount.linked || map->boxes[block->box].all_marks & MARKS_OF_MENUS)
			likeness *= 0.7f;
		if (likeness > best_likeness) {
			best = i;
			best_likeness = likeness;
		}
	}
	return best;
}

static void find_cards(struct survey *survey)
{
	for (uint32_t i = 1; i < survey->map->box_count; i++) {
		const struct box *box = &survey->map->boxes[i];
		const struct amount *amount = &box->amount;
		bool is_card = survey->boxes[i].repeats > 1 && box_block_count(box) > 1 &&
			       amount->letters <= CARD_MAX_LETTERS &&
			       (amount->titles || (amount->images && amount->links));

		survey->boxes[i].card = is_card ? i : survey->boxes[box->parent].card;
	}
}

/* The story is the text that the headline announces, which need not be the longest on the page. */
static float story_likeness(const struct survey *survey, const struct block *block)
{
	const struct box *box = &survey->map->boxes[block->box];
	float echoes = block->echo.of_title + block->echo.of_description;
	float likeness = 1 + 4 * echoes / (block->echo.words + 4);

	if (survey->boxes[block->box].card || block->ending == ENDS_CUT_SHORT)
		likeness /= 4;
	if (box->all_marks &
	    (MARKS_OF_CLUTTER | MARK_ASIDE | MARK_FOOTER | MARK_DIALOG | MARK_FIGURE))
		likeness /= 4;
	return likeness;
}

/* A paragraph speaks for the boxes around it, and most for the nearest. */
static void score_paragraph(struct survey *survey, const struct block *block, float nearness)
{
	static const float shares[] = { 1, 0.5f, 0.17f };
	float score = PARAGRAPH_BASE_SCORE + MIN(block->amount.prose, PARAGRAPH_MAX_LETTERS);
	uint32_t box = survey_box_around(survey, block);
	float weight = score * nearness * story_likeness(survey, block);

	survey->weights[block - survey->map->blocks] = weight;
	survey->total_weight += weight;
	survey->boxes[box].paragraphs++;
	FOR_EACH(part, shares) {
		survey->boxes[box].score += score * *part;
		survey->boxes[box].story_score += weight * *part;
		if (!box)
			break;
		box = survey->boxes[box].outer;
	}
}

static void score_paragraphs(struct survey *survey)
{
	const struct block_map *map = survey->map;
	bool has_headline = survey->headline != NO_BLOCK;
	float passed = 0; /* letters since the headline */

	for (uint32_t i = 0; i < map->block_count; i++) {
		const struct amount *amount = &map->blocks[i].amount;
		bool is_above = has_headline && i < survey->headline;
		float nearness = is_above ? ABOVE_HEADLINE : 1 / (1 + passed / STORY_REACH);

		if (amount->prose && i != survey->headline)
			score_paragraph(survey, &map->blocks[i], nearness);
		if (has_headline && i > survey->headline)
			passed += amount->letters + amount->titles * PARAGRAPH_BASE_SCORE;
	}
}

static void score_boxes(struct survey *survey)
{
	const struct block_map *map = survey->map;

	score_paragraphs(survey);
	for (uint32_t i = 0; i < map->box_count; i++) {
		const struct amount *amount = &map->boxes[i].amount;
		float unlinked = 1 - amount->linked / (amount->letters + 1.0f);

		survey->boxes[i].score *= unlinked;
		survey->boxes[i].story_score *= unlinked;
		if (survey->boxes[i].story_score > survey->boxes[survey->story].story_score)
			survey->story = i;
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
	float weight;
};

static struct group_features describe_group(const struct group *group, const struct survey *survey)
{
	if (!group->blocks)
		return (struct group_features){ 0 };
	return (struct group_features){
		.page_prose = fine_share(group->prose, survey->map->boxes[0].amount.prose),
		.story = fine_share(group->weight, survey->total_weight),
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
		group->weight += survey->weights[block - map->blocks];
	}
	for (uint32_t i = 0; i < map->box_count; i++) {
		struct box_survey *box = &survey->boxes[i], *leader = &survey->boxes[first[i]];
		struct group_features *features = by_path ? &box->same_path : &box->same_kind;

		if (box == leader)
			*features = describe_group(&groups[i], survey);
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
		.story_score =
			fine_share(surveyed->story_score, survey->boxes[survey->story].story_score),
		.titles = fine_share(amount->titles, box_block_count(box)),
		.repeats = magnitude(surveyed->repeats),
		.has_class = box->has_class,
	};
}

void inherit_marks(struct inherited_features *inherited, uint64_t marks, int8_t size)
{
	if (marks & MARKS_OF_FRAME)
		inherited->marked_as_frame = FEATURE_MAX - size;
	for (; marks; marks &= marks - 1)
		inherited->marked[__builtin_ctzll(marks)] = MAX(size, 1);
}

static bool encloses(const struct box *outer, const struct box *inner)
{
	return outer <= inner && outer->end >= inner->end;
}

/* How the box stands to the story, and the signs that it tells another. */
static void inherit_from_story(struct survey *survey, uint32_t index)
{
	enum { OF_HEADLINE = 1, OF_STORY, OF_NEITHER };
	const struct box *box = &survey->map->boxes[index];
	const struct box *story = &survey->map->boxes[survey->story];
	struct box_survey *surveyed = &survey->boxes[index];
	struct inherited_features *inherited = &surveyed->inherited;
	enum phrase opening = survey->map->blocks[box->first].phrase;
	bool has_headline = box_holds(box, survey->headline), has_story = encloses(box, story);

	inherited->best_story_score = MAX(inherited->best_story_score, surveyed->own.story_score);
	if (has_story)
		inherited->with_story = share(story->amount.letters, box->amount.letters);
	if (index && surveyed->card == index) {
		inherited->card_letters = magnitude(box->amount.letters);
		inherited->cards = surveyed->own.repeats;
	}
	if (box->marks & MARK_ARTICLE)
		inherited->article = has_headline ? OF_HEADLINE : has_story ? OF_STORY : OF_NEITHER;
	if (box_block_count(box) > 1 && opening >= PHRASE_APPEAL && !has_headline)
		inherited->opening_phrase = opening;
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
	if (box_holds(box, survey->headline))
		inherited->with_headline = own->page_letters;
	if (encloses(box, best))
		inherited->with_best = share(best->amount.letters, box->amount.letters);
	inherit_from_story(survey, index);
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
		uint64_t marks = map->boxes[block->box].all_marks;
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
		.story_prose = magnitude(map->boxes[survey->story].amount.prose),
		.story_share = share(map->boxes[survey->story].amount.prose, total->prose),
		.has_headline = (map->headline != NO_BLOCK) + (survey->headline != NO_BLOCK),
		.description_words = magnitude(map->full_echo.of_description),
		.is_dated = !!map->facts->values[FACT_PUBLISHED],
		.is_signed = !!map->facts->values[FACT_AUTHOR],
		.path_bytes =
			magnitude(link_path(span_of(map->facts->values[FACT_CANONICAL_URL])).len),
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
	survey->weights = xcalloc(map->block_count, sizeof(*survey->weights));
	survey->headline = map->headline == NO_BLOCK ? guess_headline(map) : map->headline;
	find_outer_boxes(survey);
	count_repeats(survey, keys);
	find_cards(survey);
	score_boxes(survey);
	describe_groups(survey, keys, true);
	describe_groups(survey, keys, false);
	describe_boxes(survey);
	survey->page = describe_page(survey);
}

void survey_release(struct survey *survey)
{
	free(survey->boxes);
	free(survey->weights);
	*survey = (struct survey){ 0 };
}
