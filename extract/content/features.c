#include "extract/content/features.h"

#include <math.h>

#include "base/alloc.h"
#include "extract/content/groups.h"
#include "extract/content/hash.h"

#define FEATURE_MAX 127
#define FEATURE_MIDDLE 64
#define SCORE_LEVELS 3
#define NEAR_BLOCKS 6

struct box_survey {
	uint32_t outer; /* the nearest box that holds more blocks */
	uint32_t repeats;
	float score;
	uint32_t paragraphs;
	struct box_features own;
	struct inherited_features inherited;
};

struct group {
	uint32_t blocks, letters, linked, prose;
};

struct grouping {
	uint32_t *group_of; /* by box */
	struct group *groups;
};

struct survey {
	const struct outline *outline;
	struct amount total;
	struct box_survey *boxes;
	const struct box *best;
	uint32_t described; /* the block most like the page's description */
	struct grouping paths, kinds;
	uint32_t *original; /* by block: the first with its text */
	uint8_t *copies;
};

/* Four steps to each doubling. */
static int8_t magnitude(uint32_t amount)
{
	uint64_t scaled = (amount + 1ULL) * 4;
	int doublings = 61 - __builtin_clzll(scaled);

	return MIN(doublings * 4 + (int)(scaled >> doublings & 3), FEATURE_MAX);
}

static int8_t signed_magnitude(int64_t amount)
{
	int size = MIN(magnitude(MIN(llabs(amount), UINT32_MAX)), FEATURE_MIDDLE - 1);

	return FEATURE_MIDDLE + (amount < 0 ? -size : size);
}

static int8_t share(float part, float whole)
{
	float scaled = part * FEATURE_MAX / (whole + 0.001f) + 0.5f;

	return MIN(scaled, FEATURE_MAX);
}

/* Tells small shares apart. */
static int8_t fine_share(float part, float whole)
{
	return share(sqrtf(part / (whole + 0.001f)), 1);
}

static int8_t label_feature(uint32_t says)
{
	if (says & MARKS_OF_CLUTTER)
		return 3 + !!(says & NAMED_COMMENT);
	return says & NAMED_REVIEW ? 2 : says & (NAMED_BODY | NAMED_NOTE) ? 0 : 1;
}

static int8_t tag_feature(enum tag tag)
{
	/* Ordered so that one threshold parts like from unlike. */
	static const int8_t ranks[TAG_COUNT] = {
		[TAG_FIGCAPTION] = 1,  [TAG_LI] = 2, [TAG_DT] = 3,   [TAG_DD] = 3,
		[TAG_TH] = 4,	       [TAG_TD] = 4, [TAG_H1] = 5,   [TAG_H6] = 6,
		[TAG_H5] = 6,	       [TAG_H4] = 7, [TAG_H3] = 8,   [TAG_H2] = 9,
		[TAG_BLOCKQUOTE] = 10, [TAG_P] = 11, [TAG_PRE] = 12,
	};

	return ranks[tag];
}

static void find_outer_boxes(struct survey *survey)
{
	const struct outline *outline = survey->outline;

	for (uint32_t i = 1; i < outline->box_count; i++) {
		const struct box *box = &outline->boxes[i];
		bool wrapped = box->amount.letters == outline->boxes[box->parent].amount.letters;

		survey->boxes[i].outer = wrapped ? survey->boxes[box->parent].outer : box->parent;
	}
}

/* The smallest box that holds more than this block. */
static uint32_t box_around(const struct survey *survey, const struct block *block)
{
	bool alone = survey->outline->boxes[block->box].amount.letters == block->amount.letters;

	return alone ? survey->boxes[block->box].outer : block->box;
}

/* A paragraph speaks for the boxes around it, and most for the nearest. */
static void score_boxes(struct survey *survey)
{
	static const float level_shares[SCORE_LEVELS] = { 1, 0.5f, 0.17f };
	const struct outline *outline = survey->outline;
	uint32_t best = 0;

	FOR_EACH_BLOCK(block, outline, outline->boxes) {
		float score = 100 + MIN(block->amount.prose, 600);
		uint32_t box = box_around(survey, block);

		survey->boxes[box].paragraphs += block->amount.prose > 0;
		for (int level = 0; block->amount.prose && level < SCORE_LEVELS; level++) {
			survey->boxes[box].score += score * level_shares[level];
			if (!box)
				break;
			box = survey->boxes[box].outer;
		}
	}
	for (uint32_t i = outline->box_count; i--;) {
		const struct box *box = &outline->boxes[i];
		struct box_survey *surveyed = &survey->boxes[i];

		surveyed->score *= 1 - box->amount.linked / (box->amount.letters + 1.0f);
		if (!best || surveyed->score >= survey->boxes[best].score)
			best = i;
	}
	survey->best = &outline->boxes[best];
}

static void count_repeats(struct survey *survey)
{
	const struct outline *outline = survey->outline;
	AUTO_FREE uint32_t *first = xcalloc(outline->box_count, sizeof(*first));

	for (uint32_t i = 0; i < outline->box_count; i++)
		first[i] = hash_mix(outline->boxes[i].parent, outline->boxes[i].kind);
	groups_find(first, outline->box_count);
	for (uint32_t i = 0; i < outline->box_count; i++)
		survey->boxes[first[i]].repeats++;
	for (uint32_t i = 0; i < outline->box_count; i++)
		survey->boxes[i].repeats = survey->boxes[first[i]].repeats;
}

static void fill_groups(struct grouping *grouping, const struct outline *outline)
{
	groups_find(grouping->group_of, outline->box_count);
	grouping->groups = xcalloc(outline->box_count, sizeof(struct group));
	FOR_EACH_BLOCK(block, outline, outline->boxes) {
		struct group *group = &grouping->groups[grouping->group_of[block->box]];

		group->blocks += block->amount.letters > 0;
		group->letters += block->amount.letters;
		group->linked += block->amount.linked;
		group->prose += block->amount.prose;
	}
}

static void group_boxes(struct survey *survey)
{
	const struct outline *outline = survey->outline;
	uint32_t *paths = survey->paths.group_of = xcalloc(outline->box_count, sizeof(*paths));
	uint32_t *kinds = survey->kinds.group_of = xcalloc(outline->box_count, sizeof(*kinds));

	for (uint32_t i = 1; i < outline->box_count; i++) {
		const struct box *box = &outline->boxes[i];

		paths[i] = hash_mix(paths[box->parent], box->node->tag);
		kinds[i] = hash_mix(box->kind, outline->boxes[box->parent].kind);
	}
	fill_groups(&survey->paths, outline);
	fill_groups(&survey->kinds, outline);
}

static void find_copies(struct survey *survey)
{
	const struct outline *outline = survey->outline;

	survey->original = xcalloc(outline->block_count, sizeof(*survey->original));
	survey->copies = xcalloc(outline->block_count, sizeof(*survey->copies));
	for (uint32_t i = 0; i < outline->block_count; i++)
		survey->original[i] = outline->blocks[i].hash;
	groups_find(survey->original, outline->block_count);
	for (uint32_t i = 0; i < outline->block_count; i++)
		survey->copies[survey->original[i]] += survey->copies[survey->original[i]] < 100;
}

static struct box_features describe_box(const struct survey *survey, uint32_t index)
{
	const struct box *box = &survey->outline->boxes[index];
	const struct box_survey *surveyed = &survey->boxes[index];
	const struct amount *amount = &box->amount;

	return (struct box_features){
		.page_letters = fine_share(amount->letters, survey->total.letters),
		.page_prose = fine_share(amount->prose, survey->total.prose),
		.linked = share(amount->linked, amount->letters),
		.prose = share(amount->prose, amount->letters),
		.block_letters = magnitude(amount->letters / box_block_count(box)),
		.blocks = magnitude(box_block_count(box)),
		.images = share(amount->images, box_block_count(box)),
		.score = fine_share(surveyed->score,
				    survey->boxes[survey->best - survey->outline->boxes].score),
		.repeats = magnitude(surveyed->repeats),
		.prose_blocks = magnitude(surveyed->paragraphs),
		.is_bare = !box->has_class,
	};
}

static void inherit_names(struct inherited_features *inherited, uint32_t marks, int8_t size)
{
	if (marks & (MARKS_OF_CLUTTER | NAMED_MENU | NAMED_FOOTER | NAMED_SIDEBAR | MARK_NAV |
		     MARK_FOOTER | MARK_ASIDE | MARK_DIALOG))
		inherited->clutter = FEATURE_MAX - size;
	for (; marks; marks &= marks - 1)
		inherited->marked[__builtin_ctz(marks)] = MAX(size, 1);
}

static void inherit(struct survey *survey, uint32_t index)
{
	const struct box *box = &survey->outline->boxes[index];
	const struct box_features *own = &survey->boxes[index].own;
	struct inherited_features *inherited = &survey->boxes[index].inherited;

	if (index)
		*inherited = survey->boxes[box->parent].inherited;
	inherit_names(inherited, box->marks, own->page_letters);
	inherited->depth = MIN(box->depth, FEATURE_MAX);
	inherited->below_best += inherited->below_best < FEATURE_MAX;
	if (own->score >= inherited->best_score) {
		inherited->best_score = own->score;
		inherited->below_best = 0;
	}
	if (box_block_count(box) > 1 && own->repeats >= inherited->most_repeats) {
		inherited->most_repeats = own->repeats;
		inherited->repeated_letters = magnitude(box->amount.letters);
	}
	if (box_holds(box, survey->outline->headline))
		inherited->with_headline = own->page_letters;
	if (box_holds(box, survey->described))
		inherited->with_description = own->page_letters;
	if (box <= survey->best && box->end >= survey->best->end)
		inherited->with_best = share(survey->best->amount.letters, box->amount.letters);
}

static uint32_t find_described(const struct outline *outline)
{
	uint32_t found = NO_BLOCK, most = OPENING_WORDS_MAX / 2;

	for (uint32_t i = 0; i < outline->block_count; i++) {
		if (outline->blocks[i].description_words > most) {
			most = outline->blocks[i].description_words;
			found = i;
		}
	}
	return found;
}

static void survey_release(struct survey *survey)
{
	free(survey->boxes);
	free(survey->paths.group_of);
	free(survey->paths.groups);
	free(survey->kinds.group_of);
	free(survey->kinds.groups);
	free(survey->original);
	free(survey->copies);
}
DEFINE_AUTO_RELEASE(survey)

static void survey_take(struct survey *survey, const struct outline *outline)
{
	survey->outline = outline;
	survey->total = outline->boxes[0].amount;
	survey->boxes = xcalloc(outline->box_count, sizeof(*survey->boxes));
	survey->described = find_described(outline);
	find_outer_boxes(survey);
	score_boxes(survey);
	count_repeats(survey);
	group_boxes(survey);
	find_copies(survey);
	for (uint32_t i = 0; i < outline->box_count; i++) {
		survey->boxes[i].own = describe_box(survey, i);
		inherit(survey, i);
	}
}

static struct page_features describe_page(const struct survey *survey)
{
	const struct outline *outline = survey->outline;
	const struct amount *total = &survey->total, *best = &survey->best->amount;
	uint32_t in_main = 0, in_article = 0, in_post = 0, in_card = 0;

	FOR_EACH_BLOCK(block, outline, outline->boxes) {
		uint32_t marks = outline->boxes[block->box].all_marks;

		in_main += marks & MARK_MAIN ? block->amount.letters : 0;
		in_article += marks & MARK_ARTICLE ? block->amount.letters : 0;
		in_post += marks & NAMED_COMMENT ? block->amount.letters : 0;
		in_card += marks & NAMED_CARD ? block->amount.letters : 0;
	}
	return (struct page_features){
		.letters = magnitude(total->letters),
		.prose = share(total->prose, total->letters),
		.linked = share(total->linked, total->letters),
		.best_prose = share(best->prose, total->prose),
		.best_linked = magnitude(best->prose),
		.in_main = share(in_main, total->letters),
		.in_article = share(in_article, total->letters),
		.in_post = share(in_post, total->letters),
		.in_card = share(in_card, total->letters),
	};
}

static struct group_features describe_group(const struct survey *survey,
					    const struct grouping *grouping, uint32_t box)
{
	const struct group *group = &grouping->groups[grouping->group_of[box]];

	return (struct group_features){
		.page_prose = fine_share(group->prose, survey->total.prose),
		.linked = share(group->linked, group->letters),
		.block_letters = magnitude(group->letters / group->blocks),
		.blocks = magnitude(group->blocks),
		.prose = share(group->prose, group->letters),
	};
}

/* A block that has letters, and how much comes before it. */
struct line {
	struct block *block;
	uint32_t letters, linked, prose;
	uint32_t next_prose;
	struct text_features text;
};

struct lines {
	struct line *all; /* and one more, which holds the totals */
	uint32_t count;
	uint32_t headline, described, best;
};

static struct lines list_lines(const struct survey *survey)
{
	const struct outline *outline = survey->outline;
	struct lines lines = { xcalloc(outline->block_count + 1, sizeof(struct line)) };

	for (uint32_t i = 0; i < outline->block_count; i++) {
		struct block *block = &outline->blocks[i];
		struct line *line = &lines.all[lines.count];

		if (i == outline->headline)
			lines.headline = lines.count;
		if (i == survey->described)
			lines.described = lines.count;
		if (i == survey->best->first)
			lines.best = lines.count;
		if (!block->amount.letters)
			continue;
		line->block = block;
		line->text = (struct text_features){
			.tag = tag_feature(outline->boxes[block->box].node->tag),
			.letters = magnitude(block->amount.letters),
			.linked = share(block->amount.linked, block->amount.letters),
			.ends_sentence = block->ends_sentence,
			.says = label_feature(block->says),
		};
		line[1].letters = line->letters + block->amount.letters;
		line[1].linked = line->linked + block->amount.linked;
		line[1].prose = line->prose + block->amount.prose;
		lines.count++;
	}
	for (uint32_t i = lines.count, next = UINT32_MAX; i--;) {
		lines.all[i].next_prose = next;
		next = lines.all[i].block->amount.prose ? i : next;
	}
	return lines;
}

static void describe_text(struct features *features, const struct survey *survey,
			  const struct block *block)
{
	uint32_t index = block - survey->outline->blocks;
	uint32_t letters = block->amount.letters;

	features->links = magnitude(block->amount.links);
	features->links_within_page = block->links_within_page;
	features->images = magnitude(block->amount.images);
	features->digits = share(block->digits, letters);
	features->capitals = share(block->capitals, letters);
	features->stops = magnitude(block->stops);
	features->commas = magnitude(block->commas);
	features->emphasised = share(block->emphasised, MIN(letters, UINT8_MAX));
	features->title_words = share(block->title_words, block->opening_words);
	features->description_words = share(block->description_words, block->opening_words);
	features->copies = survey->copies[survey->original[index]];
	features->is_copy = survey->original[index] != index;
}

static void describe_place(struct features *features, const struct lines *lines, uint32_t at)
{
	const struct line *line = &lines->all[at], *end = &lines->all[lines->count];
	const struct line *from = line - MIN(at, NEAR_BLOCKS);
	const struct line *to = line + MIN(lines->count - at, NEAR_BLOCKS + 1);

	features->text = line->text;
	for (uint32_t i = 1; i <= FEATURE_NEIGHBOURS; i++) {
		features->before[i - 1] = (at >= i ? line - i : end)->text;
		features->after[i - 1] = lines->all[MIN(at + i, lines->count)].text;
	}
	features->letters_before = share(line->letters, end->letters);
	features->prose_before = share(line->prose, end->prose);
	features->from_headline = signed_magnitude((int64_t)at - lines->headline);
	features->prose_from_headline =
		signed_magnitude((int64_t)line->prose - lines->all[lines->headline].prose);
	features->from_description =
		lines->described ? signed_magnitude((int64_t)at - lines->described) : 0;
	features->from_best = signed_magnitude((int64_t)at - lines->best);
	features->until_prose = magnitude(MIN(line->next_prose - at, 1000));
	features->near_prose_before = magnitude(line->prose - from->prose);
	features->near_prose_after = magnitude(to->prose - line[1].prose);
	features->near_linked = share(to->linked - from->linked, to->letters - from->letters);
}

static void describe_surroundings(struct features *features, const struct survey *survey,
				  const struct block *block)
{
	uint32_t box = box_around(survey, block);
	const struct box *around = &survey->outline->boxes[box];

	features->place_in_box =
		share(block - survey->outline->blocks - around->first, box_block_count(around) - 1);
	FOR_EACH(described, features->boxes) {
		*described = survey->boxes[box].own;
		box = survey->boxes[box].outer;
	}
	features->inherited = survey->boxes[block->box].inherited;
	inherit_names(&features->inherited, block->marks, 0);
	features->same_path = describe_group(survey, &survey->paths, block->box);
	features->same_kind = describe_group(survey, &survey->kinds, block->box);
}

void features_compute(const struct outline *outline, features_consumer *consume, void *context)
{
	AUTO(survey) struct survey survey = { 0 };

	if (!outline->block_count)
		return;
	survey_take(&survey, outline);

	struct lines lines = list_lines(&survey);
	struct features features = { .page = describe_page(&survey) };
	uint32_t since_prose = 1000, since_heading = 1000, clutter_heading = 0;

	for (uint32_t i = 0; i < lines.count; i++) {
		struct block *block = lines.all[i].block;

		if (outline->boxes[block->box].all_marks & MARK_HEADING) {
			features.heading = lines.all[i].text;
			since_heading = 0;
			if (block->says & (MARKS_OF_CLUTTER | NAMED_REVIEW) && i > lines.best)
				clutter_heading = i;
		}
		features.since_clutter_heading =
			clutter_heading ? magnitude(i - clutter_heading) : FEATURE_MAX;
		features.since_heading = magnitude(since_heading++);
		features.since_prose = magnitude(since_prose);
		since_prose = block->amount.prose ? 0 : since_prose + 1;
		describe_text(&features, &survey, block);
		describe_place(&features, &lines, i);
		describe_surroundings(&features, &survey, block);
		consume(context, block, &features);
	}
	free(lines.all);
}
