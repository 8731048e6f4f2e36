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
	uint32_t headline, best, story, story_end;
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
		.phrase = block->phrase,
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

		if (i == survey->headline)
			lines.headline = lines.count;
		if (i == map->boxes[survey->best].first)
			lines.best = lines.count;
		if (i == map->boxes[survey->story].first)
			lines.story = lines.count;
		if (i + 1 == map->boxes[survey->story].end)
			lines.story_end = lines.count;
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

static bool is_picture(const struct block *block)
{
	return block->amount.images && !block->amount.letters;
}

static void describe_line(struct features *features, const struct block_map *map,
			  const struct line *line)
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
	features->images = magnitude(block->amount.images);
	features->starts_in_link = block->starts_in_link;
	features->ends_in_link = block->ends_in_link;
	features->is_only_phrase = block->is_only_phrase;
	features->has_label = block->has_label;
	features->links_off_site = block->links_off_site;
	features->after_picture = block > map->blocks && is_picture(block - 1);
	features->before_picture =
		block + 1 < map->blocks + map->block_count && is_picture(block + 1);
	features->title_echo = share(block->echo.of_title, map->full_echo.of_title + 1);
	features->description_echo = share(block->echo.of_description, block->echo.words + 1);
	features->description_share =
		share(block->echo.of_description, map->full_echo.of_description + 1);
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
	features->from_story = distance(lines->story, at);
	features->past_story = distance(lines->story_end, at);
	features->prose_past_story = distance(lines->all[lines->story_end].prose, line->prose);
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

/* What has come between the story's first paragraph and a line. Each is a sign that it has ended.
 */
struct passed {
	bool has_begun;
	uint32_t titles, h1s, clutter, gap, longest_gap;
};

static void pass_line(struct passed *passed, const struct survey *survey, const struct block *block)
{
	const struct block_map *map = survey->map;
	const struct box *box = &map->boxes[block->box];

	passed->has_begun |=
		block->amount.prose && box_holds(&map->boxes[survey->story], block - map->blocks);
	if (!passed->has_begun)
		return;
	passed->titles += block->amount.titles;
	passed->h1s += box->node->tag == TAG_H1;
	passed->clutter +=
		block->phrase >= PHRASE_COMMENTS ||
		box->all_marks & (NAMED_COMMENT | NAMED_RELATED | NAMED_SHARE | MARK_FOOTER);
	passed->gap = block->amount.prose ? 0 : passed->gap + 1;
	passed->longest_gap = MAX(passed->longest_gap, passed->gap);
}

static void describe_passed(struct features *features, const struct passed *passed)
{
	features->titles_passed = magnitude(passed->titles);
	features->h1s_passed = magnitude(passed->h1s);
	features->clutter_passed = magnitude(passed->clutter);
	features->longest_gap = magnitude(passed->longest_gap);
}

void features_compute(const struct block_map *map, features_consumer *consume, void *context)
{
	AUTO(survey) struct survey survey = { 0 };

	survey_take(&survey, map);

	AUTO(lines) struct lines lines = list_lines(&survey);
	struct features features = { .page = survey.page };
	uint32_t since_prose = FAR_AWAY, since_heading = FAR_AWAY;
	struct passed passed = { 0 };

	for (uint32_t i = 0; i < lines.count; i++) {
		struct block *block = lines.all[i].block;

		if (map->boxes[block->box].all_marks & MARK_HEADING) {
			features.heading = lines.all[i].text;
			since_heading = 0;
		}
		features.since_heading = magnitude(since_heading++);
		features.since_prose = magnitude(since_prose);
		since_prose = block->amount.prose ? 0 : since_prose + 1;
		pass_line(&passed, &survey, block);
		if (survey.boxes[block->box].in_menu &&
		    block->amount.linked == block->amount.letters)
			continue;
		describe_line(&features, map, &lines.all[i]);
		describe_place(&features, &lines, i);
		describe_passed(&features, &passed);
		describe_surroundings(&features, &survey, block);
		consume(context, block, &features);
	}
}
