#include "extract/content/features.h"

#include "base/alloc.h"
#include "extract/content/groups.h"
#include "extract/content/survey.h"

#define FEATURE_MIDDLE 64
#define NEAR_BLOCKS 6
#define FAR_AWAY 1000

/* A block that has letters. */
struct line {
	struct block *block;
	uint32_t letters, linked, prose; /* in the lines before it */
	struct text_features text;
	int8_t until_prose, copies;
	bool is_copy;
};

struct lines {
	struct line *all; /* and one more, which holds the totals */
	uint32_t count;
	uint32_t headline, best;
};

static void lines_release(struct lines *lines)
{
	free(lines->all);
}
DEFINE_AUTO_RELEASE(lines)

static int8_t distance(uint32_t from, uint32_t to)
{
	int8_t size = magnitude(to > from ? to - from : from - to);

	return FEATURE_MIDDLE + MIN(size, FEATURE_MIDDLE - 1) * (to > from ? 1 : -1);
}

static struct text_features describe_text(const struct block_map *map, const struct block *block)
{
	/* Ordered so that one threshold parts like from unlike. */
	static const int8_t ranks[TAG_COUNT] = {
		[TAG_FIGCAPTION] = 1,  [TAG_LI] = 2, [TAG_DT] = 3,   [TAG_DD] = 3,
		[TAG_TH] = 4,	       [TAG_TD] = 4, [TAG_H1] = 5,   [TAG_H6] = 6,
		[TAG_H5] = 6,	       [TAG_H4] = 7, [TAG_H3] = 8,   [TAG_H2] = 9,
		[TAG_BLOCKQUOTE] = 10, [TAG_P] = 11, [TAG_PRE] = 12,
	};
	const struct box *box = &map->boxes[block->box];

	return (struct text_features){
		.tag = ranks[box_is_code(box) ? TAG_PRE : box->node->tag],
		.letters = magnitude(block->amount.letters),
		.linked = share(block->amount.linked, block->amount.letters),
		.ending = block->ending,
	};
}

static void find_copies(struct lines *lines)
{
	AUTO_FREE uint32_t *first = xcalloc(lines->count, sizeof(*first));

	for (uint32_t i = 0; i < lines->count; i++)
		first[i] = lines->all[i].block->hash;
	groups_find(first, lines->count);
	for (uint32_t i = 0; i < lines->count; i++)
		lines->all[first[i]].copies += lines->all[first[i]].copies < FEATURE_MAX;
	for (uint32_t i = 0; i < lines->count; i++) {
		lines->all[i].copies = lines->all[first[i]].copies;
		lines->all[i].is_copy = first[i] != i;
	}
}

static struct lines list_lines(const struct survey *survey)
{
	const struct block_map *map = survey->map;
	struct lines lines = { xcalloc(map->block_count + 1, sizeof(struct line)) };

	for (uint32_t i = 0; i < map->block_count; i++) {
		struct block *block = &map->blocks[i];
		struct line *line = &lines.all[lines.count];

		if (i == map->headline)
			lines.headline = lines.count;
		if (i == map->boxes[survey->best].first)
			lines.best = lines.count;
		if (!block->amount.letters)
			continue;
		line->block = block;
		line->text = describe_text(map, block);
		line[1].letters = line->letters + block->amount.letters;
		line[1].linked = line->linked + block->amount.linked;
		line[1].prose = line->prose + block->amount.prose;
		lines.count++;
	}
	for (uint32_t i = lines.count, until_prose = FAR_AWAY; i--;) {
		lines.all[i].until_prose = magnitude(until_prose);
		until_prose = lines.all[i].block->amount.prose ? 1 : until_prose + 1;
	}
	find_copies(&lines);
	return lines;
}

static void describe_line(struct features *features, const struct line *line)
{
	const struct block *block = line->block;
	uint32_t letters = block->amount.letters;

	features->text = line->text;
	features->links = magnitude(block->amount.links);
	features->digits = share(block->digits, letters);
	features->capitals = share(block->capitals, letters);
	features->stops = magnitude(block->stops);
	features->commas = magnitude(block->commas);
	features->emphasised = share(block->emphasised, MIN(letters, UINT8_MAX));
	features->has_price = block->amount.prices;
	features->copies = line->copies;
	features->is_copy = line->is_copy;
	features->until_prose = line->until_prose;
}

static void describe_place(struct features *features, const struct lines *lines, uint32_t at)
{
	const struct line *line = &lines->all[at], *end = &lines->all[lines->count];
	const struct line *from = line - MIN(at, NEAR_BLOCKS);
	const struct line *to = line + MIN(lines->count - at, NEAR_BLOCKS + 1);

	for (uint32_t i = 1; i <= FEATURE_NEIGHBOURS; i++) {
		features->before[i - 1] = (at >= i ? line - i : end)->text;
		features->after[i - 1] = lines->all[MIN(at + i, lines->count)].text;
	}
	features->letters_before = share(line->letters, end->letters);
	features->prose_before = share(line->prose, end->prose);
	features->from_headline = distance(lines->headline, at);
	features->prose_from_headline = distance(lines->all[lines->headline].prose, line->prose);
	features->from_best = distance(lines->best, at);
	features->near_prose_before = magnitude(line->prose - from->prose);
	features->near_prose_after = magnitude(to->prose - line[1].prose);
	features->near_linked = share(to->linked - from->linked, to->letters - from->letters);
}

static void describe_surroundings(struct features *features, const struct survey *survey,
				  const struct block *block)
{
	const struct box_survey *own = &survey->boxes[block->box];
	uint32_t box = survey_box_around(survey, block);
	const struct box *around = &survey->map->boxes[box];

	features->place_in_box =
		share(block - survey->map->blocks - around->first, box_block_count(around) - 1);
	FOR_EACH(described, features->boxes) {
		*described = survey->boxes[box].own;
		box = survey->boxes[box].outer;
	}
	features->inherited = own->inherited;
	inherit_marks(&features->inherited, block->marks, 0);
	features->same_path = own->same_path;
	features->same_kind = own->same_kind;
}

void features_compute(const struct block_map *map, features_consumer *consume, void *context)
{
	AUTO(survey) struct survey survey = { 0 };

	survey_take(&survey, map);

	AUTO(lines) struct lines lines = list_lines(&survey);
	struct features features = { .page = survey.page };
	uint32_t since_prose = FAR_AWAY, since_heading = FAR_AWAY;

	for (uint32_t i = 0; i < lines.count; i++) {
		struct block *block = lines.all[i].block;

		if (map->boxes[block->box].all_marks & MARK_HEADING) {
			features.heading = lines.all[i].text;
			since_heading = 0;
		}
		features.since_heading = magnitude(since_heading++);
		features.since_prose = magnitude(since_prose);
		since_prose = block->amount.prose ? 0 : since_prose + 1;
		if (survey.boxes[block->box].in_menu &&
		    block->amount.linked == block->amount.letters)
			continue;
		describe_line(&features, &lines.all[i]);
		describe_place(&features, &lines, i);
		describe_surroundings(&features, &survey, block);
		consume(context, block, &features);
	}
}
