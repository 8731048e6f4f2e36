/* A flow is a box whose own paragraphs are kept: the body of an article, or a section of it. */
#include "extract/content/rules.h"

#define FLOW_MIN_KEPT 0.7f
#define ARTICLE_MIN_KEPT 0.9f
#define ARTICLE_MIN_PROSE 0.7f
#define ENTRY_MIN_CHANCE 0.05f

/* A stretch of a box's blocks, with its letters. */
struct stretch {
	uint32_t first, end;
	uint32_t eligible, kept;
};

/* What stands directly in a box: a block, or an inner box. */
struct part {
	struct stretch stretch;
	const struct box *box; /* NULL for a block */
};

struct parts {
	const struct block_map *map;
	const struct box *outer, *next_box;
	struct part part;
};

static struct parts parts_of(const struct block_map *map, const struct box *box)
{
	return (struct parts){ map, box, box + 1, .part.stretch.end = box->first };
}

static bool next_part(struct parts *parts)
{
	const struct box *boxes = parts->map->boxes, *box = parts->next_box;
	uint32_t at = parts->part.stretch.end;

	if (at == parts->outer->end)
		return false;
	if (box < boxes + parts->outer->box_end && box->first == at) {
		parts->part = (struct part){ { at, box->end, box->eligible, box->kept }, box };
		parts->next_box = boxes + box->box_end;
		return true;
	}

	const struct block *block = &parts->map->blocks[at];
	uint32_t letters = block->condemned ? 0 : block->amount.letters;

	parts->part = (struct part){ { at, at + 1, letters, block->kept ? letters : 0 } };
	return true;
}

static bool is_paragraph(const struct block_map *map, const struct part *part)
{
	const struct block *block = &map->blocks[part->stretch.first];

	return part->stretch.end - part->stretch.first == 1 &&
	       (block->amount.prose || box_is_code(&map->boxes[block->box]));
}

static bool is_subsection(const struct block_map *map, const struct box *box)
{
	return box->kind == map->boxes[box->parent].kind &&
	       (box->has_class || box->node->tag == TAG_SECTION) &&
	       map->boxes[map->blocks[box->first].box].marks & MARK_HEADING;
}

/* Whether it is written as text is, rather than built as a widget. */
static bool is_text(const struct block_map *map, const struct part *part)
{
	const struct box *box = part->box;

	if (!box)
		return false;
	if (box_is_code(&map->boxes[map->blocks[box->first].box]))
		return true;
	return box->marks & (NAMED_NOTE | MARK_ALERT) || box->node->tag == TAG_DL ||
	       is_subsection(map, box) ||
	       (!box->has_class &&
		(box->node->tag == TAG_P ||
		 box->marks & (MARK_LIST | MARK_TABLE | MARK_QUOTE | MARK_HEADING)));
}

static void extend(struct stretch *stretch, const struct stretch *more)
{
	if (stretch->first == stretch->end)
		stretch->first = more->first;
	stretch->end = more->end;
	stretch->eligible += more->eligible;
	stretch->kept += more->kept;
}

/* From the first of a box's kept parts to the last, with the text that adjoins them. */
static struct stretch find_flow(const struct block_map *map, const struct box *box)
{
	struct stretch flow = { 0 }, since_first = { 0 };
	uint32_t paragraphs = 0;

	for (struct parts parts = parts_of(map, box); next_part(&parts);) {
		const struct stretch *stretch = &parts.part.stretch;
		bool kept = stretch->kept > stretch->eligible / 2;
		bool text = is_text(map, &parts.part);

		paragraphs += kept && is_paragraph(map, &parts.part);
		if (!flow.kept && !kept && !text && stretch->eligible) {
			since_first = (struct stretch){ 0 };
			continue;
		}
		extend(&since_first, stretch);
		if (kept ||
		    (flow.kept && (text || !stretch->eligible) && flow.end == stretch->first))
			flow = since_first;
	}
	if (paragraphs < 2 || flow.kept < flow.eligible * FLOW_MIN_KEPT)
		return (struct stretch){ 0 };
	return flow;
}

static bool is_sure_prose(const struct block *block)
{
	return block->kept && block->amount.prose && block->chance >= SURE_CHANCE;
}

static bool is_article(const struct block_map *map, const struct box *box)
{
	return !box->holds_post && box->kept > map->boxes[0].kept / 2 &&
	       box->kept >= box->eligible * ARTICLE_MIN_KEPT &&
	       box->amount.prose >= box->amount.letters * ARTICLE_MIN_PROSE;
}

/* An article may give each step or section a box of its own, so that no one flow runs through. */
static void close_gaps_in_article(struct block_map *map)
{
	FOR_EACH_BOX(box, map) {
		uint32_t first = box->first, end = box->end;

		if (!is_article(map, box))
			continue;
		while (first < end && !is_sure_prose(&map->blocks[first]))
			first++;
		while (first < end && !is_sure_prose(&map->blocks[end - 1]))
			end--;
		block_map_keep(map, first, end);
		block_map_tally(map);
		return;
	}
}

static bool is_rejected_text(const struct block *block)
{
	return !block->kept && !block->condemned && !block->amount.links && !block->amount.images &&
	       block->amount.letters && block->chance >= ENTRY_MIN_CHANCE;
}

/* The entries of a reference repeat a heading and a line or two, as widgets do. */
static void close_gaps_in_entries(struct block_map *map)
{
	for (uint32_t i = 1; i < map->block_count; i++) {
		uint32_t end = i;

		if (!map->blocks[i - 1].kept ||
		    !(map->boxes[map->blocks[i].box].all_marks & MARK_HEADING))
			continue;
		while (end < map->block_count && is_rejected_text(&map->blocks[end]))
			end++;
		if (end < map->block_count && map->blocks[end].kept)
			block_map_keep(map, i, end);
		i = end;
	}
}

void keep_flows(struct block_map *map)
{
	struct stretch flow = { 0 };

	FOR_EACH_BOX(box, map) {
		if (!box->kept || box_block_count(box) < 2 ||
		    (box->first >= flow.first && box->end <= flow.end))
			continue;

		struct stretch found = find_flow(map, box);

		block_map_keep(map, found.first, found.end);
		if (found.end > flow.end)
			flow = found;
	}
	close_gaps_in_entries(map);
	block_map_tally(map);
	close_gaps_in_article(map);
}
