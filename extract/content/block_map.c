#include "extract/content/block_map.h"

#include "base/alloc.h"
#include "extract/content/hash.h"
#include "extract/content/links.h"
#include "extract/content/wrappers.h"

/* How many of the inline elements around a block or box lend it their names. */
#define INLINE_NAMES_MAX 3
#define BYLINE_MAX_LINKS 3
#define FORMULA_LETTERS 8
#define HASHED_BYTES 64
#define SENTENCE_MIN_LETTERS 30
#define PARAGRAPH_MIN_LETTERS 100
#define TITLE_MIN_LETTERS 20
#define LABEL_MAX_BYTES 48

struct reader {
	struct block_map *map;
	size_t block_room, box_room;
	const struct node *headline;
	struct name_cache names;
	struct echo_source echoed;
	struct span site;

	uint32_t box;
	bool in_pre, in_emphasis;
	const struct node *link, *counted_link;

	/* The block being read, which exists once it has a first node. */
	struct block block;
	struct text_measure measure;
	uint32_t emphasised, phrase_letters;
	bool after_break;
};

/* Gathers the marks of an element and of the inline ones between it and the current box. */
static uint64_t read_marks(struct reader *reader, const struct node *element)
{
	const struct node *outer = reader->map->boxes[reader->box].node;
	uint64_t marks = 0;

	for (int i = 0; i < INLINE_NAMES_MAX && element != outer; i++, element = element->parent)
		marks |= role_of(element, &reader->names).marks;
	return marks;
}

static bool reads_as_prose(const struct text_measure *text, uint32_t linked)
{
	uint32_t plain = text->letters - linked;

	return plain > linked &&
	       plain >= (text->ending == ENDS_SENTENCE || text->ending == ENDS_QUESTION
				 ? SENTENCE_MIN_LETTERS
				 : PARAGRAPH_MIN_LETTERS);
}

static void end_block(struct reader *reader)
{
	struct block_map *map = reader->map;
	const struct text_measure *text = &reader->measure;
	struct block *block = &reader->block;

	if (!block->first)
		return;

	block->box = reader->box;
	block->marks |= read_marks(reader, block->first->tag == TAG_HR ? block->first
								       : block->first->parent);
	block->amount.letters = text->letters;
	if (reads_as_prose(text, block->amount.linked))
		block->amount.prose = text->letters;
	block->digits = MIN(text->digits, UINT8_MAX);
	block->capitals = MIN(text->capitals, UINT8_MAX);
	block->stops = MIN(text->stops, UINT8_MAX);
	block->commas = MIN(text->commas, UINT8_MAX);
	block->emphasised = MIN(reader->emphasised, UINT8_MAX);
	block->ending = text->ending;
	block->amount.prices = text->currency_signs && text->digits;
	block->amount.titles =
		block->amount.linked >= TITLE_MIN_LETTERS * MAX(block->amount.links, 1) &&
		block->amount.linked > text->letters / 2 && !block->links_within_page;
	block->is_only_phrase =
		block->phrase && text->letters - block->amount.linked <= reader->phrase_letters;
	amount_add(&map->boxes[reader->box].amount, &block->amount);

	map->blocks = xgrow(map->blocks, &reader->block_room, map->block_count, sizeof(*block));
	map->blocks[map->block_count++] = TAKE(*block);
	reader->measure = (struct text_measure){ 0 };
	reader->emphasised = 0;
	reader->counted_link = NULL;
}

static void add_leaf(struct reader *reader, struct node *leaf, uint32_t letters)
{
	struct block *block = &reader->block;

	if (!block->first)
		block->first = leaf;
	block->last = leaf;
	reader->after_break = false;
	if (letters)
		block->ends_in_link = reader->link;
	if (reader->in_emphasis)
		reader->emphasised += letters;
	if (!reader->link)
		return;
	block->amount.linked += letters;
	if (reader->link != reader->counted_link) {
		struct span target = node_attribute(reader->link, ATTR_HREF);

		block->links_within_page = target.len > 1 && *target.data == '#' &&
					   (block->links_within_page || !block->amount.links);
		block->links_off_site |= letters && link_leaves_site(target, reader->site);
		if (leaf != block->first && block->amount.links < BYLINE_MAX_LINKS)
			block->marks |= role_of(reader->link, &reader->names).marks & NAMED_AUTHOR;
		block->amount.links++;
		reader->counted_link = reader->link;
	}
}

static void read_opening(struct reader *reader, struct span text)
{
	struct text_measure phrase = { 0 };
	struct span rest;

	struct span start = span_first(text, LABEL_MAX_BYTES);

	reader->block.has_label = memchr(start.data, ':', start.len) || span_ends(start, "：");
	reader->block.starts_in_link = reader->link;
	reader->block.phrase = reader->in_pre ? PHRASE_NONE : phrase_opening(text, &rest);
	if (reader->block.phrase)
		text_measure_add(&phrase, span_first(text, text.len - rest.len));
	reader->phrase_letters = phrase.letters;
}

static void read_text(struct reader *reader, struct node *node)
{
	struct span text = span_trim(node_text(node));
	uint32_t before = reader->measure.letters;

	if (!text.len)
		return;
	if (!before)
		read_opening(reader, text);
	text_measure_add(&reader->measure, text);
	echo_add(&reader->block.echo, &reader->echoed, text);
	reader->block.hash =
		hash_mix(reader->block.hash, hash_span(span_first(text, HASHED_BYTES)));
	add_leaf(reader, node, reader->measure.letters - before);
}

static void read_node(struct reader *reader, struct node *node);

static void read_children(struct reader *reader, const struct node *element)
{
	FOR_EACH_CHILD(child, element)
		if (!node_is_omitted(child))
			read_node(reader, child);
}

static void read_inline(struct reader *reader, const struct node *element)
{
	const struct node *link = reader->link;
	bool in_emphasis = reader->in_emphasis;
	enum tag tag = element->tag;

	if (tag == TAG_A && !reader->in_pre && node_attribute(element, ATTR_HREF).data)
		reader->link = element;
	reader->in_emphasis |= tag == TAG_B || tag == TAG_STRONG || tag == TAG_I || tag == TAG_EM;
	read_children(reader, element);
	reader->link = link;
	reader->in_emphasis = in_emphasis;
}

/* Reads what is inside the newest box. */
static void fill_box(struct reader *reader, struct node *element)
{
	struct block_map *map = reader->map;
	uint32_t index = map->box_count - 1, parent = reader->box;

	reader->box = index;
	reader->in_pre = element->flags & NODE_CODE;
	if (element->tag == TAG_HR)
		add_leaf(reader, element, 0);
	read_children(reader, element);
	end_block(reader);
	reader->in_pre = false;
	reader->box = parent;
	map->boxes[index].end = map->block_count;
	map->boxes[index].box_end = map->box_count;
}

static void read_box(struct reader *reader, struct node *element)
{
	struct block_map *map = reader->map;

	end_block(reader);

	uint32_t index = map->box_count++;

	map->boxes = xgrow(map->boxes, &reader->box_room, index, sizeof(struct box));
	map->boxes[index] =
		(struct box){ .node = element, .parent = reader->box, .first = map->block_count };
	fill_box(reader, element);

	struct box *box = &map->boxes[index];

	if (!box_block_count(box)) {
		map->box_count--;
		return;
	}

	struct role role = role_of(element, &reader->names);

	box->marks = role.marks | read_marks(reader, element->parent);
	box->kind = hash_mix(element->tag, role.first_class);
	box->has_class = role.first_class;
	amount_add(&map->boxes[box->parent].amount, &box->amount);
	if (element == reader->headline)
		map->headline = box->first;
}

static void read_node(struct reader *reader, struct node *node)
{
	switch (node->tag) {
	case TAG_TEXT:
		read_text(reader, node);
		break;
	case TAG_IMG:
		reader->block.amount.images++;
		add_leaf(reader, node, 0);
		break;
	case TAG_MATH:
		reader->measure.letters += FORMULA_LETTERS;
		add_leaf(reader, node, FORMULA_LETTERS);
		break;
	case TAG_BR:
		if (reader->after_break && !reader->in_pre)
			end_block(reader);
		reader->after_break = true;
		break;
	default:
		if ((node_is(node, IS_BLOCK) || node->flags & NODE_CODE) && !reader->in_pre)
			read_box(reader, node);
		else
			read_inline(reader, node);
	}
}

static void hand_down_marks(struct block_map *map)
{
	FOR_EACH_BOX(box, map) {
		box->all_marks = box->marks | map->boxes[box->parent].all_marks;
		/* Around the headline, such names describe the page or its layout. */
		if (box_holds(box, map->headline))
			box->all_marks &= ~MARKS_OF_CLUTTER;
	}
}

void block_map_read(struct block_map *map, const struct html_page *page)
{
	/* Room that is never touched costs nothing, and this is nearly always enough. */
	size_t room = MIN(page->tree.element_count, 4096);
	struct reader reader = { map, room, room, page->headline };
	char *const *facts = page->facts.values;

	marks_init();
	phrases_init();
	echo_source_init(&reader.echoed, span_of(page->title), span_of(facts[FACT_DESCRIPTION]));
	reader.site = link_site(span_of(facts[FACT_CANONICAL_URL]));
	*map = (struct block_map){
		.blocks = xreallocarray(NULL, room, sizeof(struct block)),
		.boxes = xreallocarray(NULL, room, sizeof(struct box)),
		.box_count = 1,
		.headline = NO_BLOCK,
		.facts = &page->facts,
		.full_echo = reader.echoed.whole,
		.is_publicised = facts[FACT_SOCIAL_TITLE] || facts[FACT_DESCRIPTION],
	};
	map->boxes[0] = (struct box){ .node = page->tree.body };
	map->boxes[0].marks = role_of(page->tree.body, &reader.names).marks & NAMED_FORUM;
	fill_box(&reader, page->tree.body);
	hand_down_marks(map);
	if (wrappers_clear_names(map))
		hand_down_marks(map);
}

static void drop_block(const struct block *block, const struct node *within)
{
	for (struct node *node = block->first; node; node = node_walk(node, within)) {
		if (!node->first_child || node->tag == TAG_MATH)
			node->flags |= NODE_DROPPED;
		if (node == block->last)
			break;
	}
}

void block_map_prune(const struct block_map *map)
{
	uint32_t next_kept = 0;

	for (uint32_t i = 1; i < map->box_count; i++) {
		const struct box *box = &map->boxes[i];

		next_kept = MAX(next_kept, box->first);
		while (next_kept < map->block_count && !map->blocks[next_kept].kept)
			next_kept++;
		if (next_kept >= box->end) {
			box->node->flags |= NODE_DROPPED;
			i = box->box_end - 1;
		}
	}
	FOR_EACH_BLOCK(block, map, map->boxes)
		if (!block->kept)
			drop_block(block, map->boxes[block->box].node);
}

void block_map_tally(struct block_map *map)
{
	FOR_EACH_BOX(box, map)
		box->expected = box->eligible = box->kept = 0;
	FOR_EACH_BLOCK(block, map, map->boxes) {
		struct box *box = &map->boxes[block->box];
		uint32_t letters = block->condemned ? 0 : block->amount.letters;

		box->eligible += letters;
		box->kept += block->kept ? letters : 0;
		box->expected += block->chance * letters;
	}
	for (uint32_t i = map->box_count; --i;) {
		const struct box *box = &map->boxes[i];
		struct box *parent = &map->boxes[box->parent];

		parent->eligible += box->eligible;
		parent->kept += box->kept;
		parent->expected += box->expected;
	}
}

void block_map_keep(struct block_map *map, uint32_t first, uint32_t end)
{
	for (uint32_t i = first; i < end; i++)
		map->blocks[i].kept = !map->blocks[i].condemned;
}

void block_map_condemn(struct block_map *map, uint32_t first, uint32_t end)
{
	for (uint32_t i = first; i < end; i++) {
		map->blocks[i].condemned = true;
		map->blocks[i].kept = false;
	}
}

void block_map_release(struct block_map *map)
{
	free(map->blocks);
	free(map->boxes);
	*map = (struct block_map){ 0 };
}
