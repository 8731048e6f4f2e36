/*
 * Clutter that stands in the text and is set like it. Without this, the rules that close gaps
 * would restore it. Unless a known phrase gives it away, the model must have rejected it too.
 */
#include "extract/content/rules.h"

#define LABEL_MAX_LETTERS 40
#define CREDIT_MAX_LETTERS 60
#define TEASER_MAX_LETTERS 400
#define TEASER_MAX_CHANCE 0.25f
#define LINK_MIN_LETTERS 12
#define TRIMMING_MAX_LEVELS 3
#define LABEL_MAX_CHANCE 0.25f
#define RAIL_MIN_TITLES 3
#define RAIL_MIN_LINKED 0.8f
#define RAIL_MAX_CHANCE 0.4f
#define STORY_MIN_PROSE 200

#define MARKS_OF_STRUCTURE (MARK_LIST | MARK_TABLE | MARK_QUOTE)
#define MARKS_OF_TRIMMINGS (NAMED_DETAILS | NAMED_AUTHOR | NAMED_FOOTER | MARK_FOOTER)

/* The paragraphs that the model kept. */
struct story {
	uint32_t second, last; /* the first may be a summary, with a byline below it */
	uint32_t prose;
	bool has_code; /* in a manual, links to other pages are part of the text */
};

static struct story find_story(const struct block_map *map)
{
	struct story story = { 0 };
	uint32_t count = 0;

	for (uint32_t i = 0; i < map->block_count; i++) {
		const struct block *block = &map->blocks[i];

		story.has_code |= !block->condemned && box_is_code(&map->boxes[block->box]);
		if (!block->kept || !block->amount.prose || i == map->headline)
			continue;
		if (++count <= 2)
			story.second = i;
		story.last = i;
		story.prose += block->amount.prose;
	}
	return story;
}

static uint64_t marks_around(const struct block_map *map, const struct block *block)
{
	return map->boxes[block->box].all_marks;
}

/* A heading of the same words may be the text's own. */
static bool is_advert_label(const struct block_map *map, const struct block *block)
{
	bool stands_out = marks_around(map, block) & MARK_HEADING || block->emphasised;
	enum tag tag = map->boxes[block->box].node->tag;

	return block->phrase == PHRASE_ADVERT && block->is_only_phrase &&
	       block->amount.letters <= LABEL_MAX_LETTERS &&
	       !(stands_out && block->chance > LABEL_MAX_CHANCE) &&
	       (tag == TAG_DIV || !(marks_around(map, block) & MARKS_OF_STRUCTURE));
}

static bool is_picture_credit(const struct block_map *map, const struct block *block)
{
	return !block->kept && block->phrase == PHRASE_CREDIT && block->has_label &&
	       block->amount.letters <= CREDIT_MAX_LETTERS &&
	       (block->marks | marks_around(map, block)) & (MARK_FIGURE | NAMED_CAPTION);
}

/* "Read more: A headline". In an unknown language, the colon and the link have to tell. */
static bool is_pointer(const struct block_map *map, const struct block *block)
{
	uint32_t label = block->amount.letters - block->amount.linked;

	if (!block->amount.titles || label > LABEL_MAX_LETTERS ||
	    marks_around(map, block) & MARKS_OF_STRUCTURE)
		return false;
	if (phrase_leads_away(block->phrase))
		return block->is_only_phrase &&
		       (block->has_label || !block->starts_in_link || !block->kept);
	return !block->kept && block->has_label && !block->starts_in_link &&
	       !block->links_off_site && block->phrase != PHRASE_REFERENCE;
}

static bool is_link_to_own_page(const struct block *block)
{
	return block->amount.linked >= MAX(LINK_MIN_LETTERS, block->amount.letters * 0.8) &&
	       !block->links_within_page && !block->links_off_site;
}

/* Returns the end of the links that the block announces, or `at` if it announces none. */
static uint32_t end_of_announced_links(const struct block_map *map, const struct story *story,
				       uint32_t at)
{
	const struct block *label = &map->blocks[at];
	bool is_known = phrase_leads_away(label->phrase);
	uint32_t end = at + 1, links = 0, kept = 0, letters = 0;

	if (label->amount.letters > LABEL_MAX_LETTERS || label->amount.linked ||
	    label->phrase == PHRASE_REFERENCE || marks_around(map, label) & MARKS_OF_STRUCTURE ||
	    !(is_known || (at > story->last && marks_around(map, label) & MARK_HEADING)))
		return at;
	for (; end < map->block_count; end++) {
		const struct block *block = &map->blocks[end];

		if (block->amount.letters ? !is_link_to_own_page(block) : !block->amount.links)
			break;
		links += block->amount.letters > 0;
		letters += block->amount.letters;
		kept += block->kept ? block->amount.letters : 0;
	}
	/* A list is kept whole or not at all. */
	if (end < map->block_count && marks_around(map, &map->blocks[end]) &
					      marks_around(map, &map->blocks[end - 1]) &
					      MARKS_OF_STRUCTURE)
		return at;
	if (is_known ? !links : links < 2 || kept > letters / 2)
		return at;
	return letters < story->prose ? end : at;
}

/* A byline, a date or a row of tags, above the text or below it. */
static bool is_trimming(const struct block_map *map, const struct story *story, uint32_t at)
{
	const struct block *block = &map->blocks[at];
	const struct box *box = &map->boxes[block->box];
	uint64_t marks = block->marks;

	if (block->kept || (at > story->second && at < story->last) ||
	    box->all_marks & (MARK_TABLE | MARK_QUOTE | NAMED_NOTE) || box_is_code(box))
		return false;
	for (int i = 0; i < TRIMMING_MAX_LEVELS && !box->kept; i++) {
		marks |= box->marks;
		box = &map->boxes[box->parent];
	}
	return marks & MARKS_OF_TRIMMINGS || (block->phrase >= PHRASE_APPEAL && !story->has_code);
}

/* A box that is built around the headline of another page. */
static bool is_teaser(const struct block_map *map, const struct box *box)
{
	bool is_publication = map->is_publicised || box->all_marks & MARK_ARTICLE;

	return box->amount.titles && (is_publication || box->amount.images) &&
	       box_block_count(box) > 1 && !box->kept && box->has_class &&
	       !(box->all_marks & (MARK_TABLE | MARK_QUOTE | NAMED_NOTE)) &&
	       !(map->boxes[box->parent].all_marks & MARK_LIST) &&
	       map->blocks[box->first].phrase != PHRASE_REFERENCE &&
	       box->amount.letters <= TEASER_MAX_LETTERS * box->amount.titles &&
	       box->expected < box->eligible * TEASER_MAX_CHANCE && !box_holds(box, map->headline);
}

static void condemn_links_away(struct block_map *map, const struct story *story)
{
	for (uint32_t i = 1; i < map->box_count; i++) {
		const struct box *box = &map->boxes[i];

		if (is_teaser(map, box)) {
			block_map_condemn(map, box->first, box->end);
			i = box->box_end - 1;
		}
	}
	for (uint32_t i = 0; i < map->block_count; i++)
		if (i != map->headline && map->blocks[i].amount.letters)
			block_map_condemn(map, i,
					  is_pointer(map, &map->blocks[i])
						  ? i + 1
						  : end_of_announced_links(map, story, i));
}

/* The box of the headline and of the paragraphs that the model is sure of, if there are any. */
static const struct box *find_column(const struct block_map *map)
{
	uint32_t last = NO_BLOCK;

	for (uint32_t i = 0; i < map->block_count; i++)
		if (map->blocks[i].kept && map->blocks[i].amount.prose &&
		    map->blocks[i].chance > SURE_CHANCE)
			last = i;
	if (last == NO_BLOCK || map->headline >= last)
		return map->boxes;

	const struct box *column = &map->boxes[map->blocks[last].box];

	while (!box_holds(column, map->headline))
		column = &map->boxes[column->parent];
	return column;
}

/* Beside a short article, a great many unlikely headlines would outweigh it. */
static void condemn_headlines_beside(struct block_map *map, const struct box *column)
{
	for (uint32_t i = 1; i < map->box_count; i++) {
		const struct box *box = &map->boxes[i];
		bool is_beside = box->first >= column->end || box->end <= column->first;

		if (is_beside && box->amount.titles >= RAIL_MIN_TITLES && !box->amount.images &&
		    !box->amount.prices &&
		    box->amount.linked > box->amount.letters * RAIL_MIN_LINKED &&
		    box->expected < box->eligible * RAIL_MAX_CHANCE) {
			block_map_condemn(map, box->first, box->end);
			i = box->box_end - 1;
		}
	}
}

void condemn_interruptions(struct block_map *map)
{
	struct story story = find_story(map);

	if (!story.has_code)
		condemn_headlines_beside(map, find_column(map));
	if (story.prose >= STORY_MIN_PROSE && !story.has_code)
		condemn_links_away(map, &story);
	for (uint32_t i = 0; story.prose && i < map->block_count; i++) {
		const struct block *block = &map->blocks[i];

		if (i != map->headline && block->amount.letters && !block->condemned &&
		    (is_advert_label(map, block) || is_picture_credit(map, block) ||
		     is_trimming(map, &story, i)))
			block_map_condemn(map, i, i + 1);
	}
	block_map_tally(map);
}
