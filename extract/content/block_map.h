/*
 * A page as content selection sees it. A block is a run of inline content that a browser sets on
 * lines of its own, and a box is a block-level element that holds blocks. Both are numbered in
 * document order, so a box holds a range of blocks, and comes before the boxes inside it.
 */
#pragma once

#include "extract/content/echo.h"
#include "extract/content/marks.h"
#include "extract/content/phrases.h"
#include "extract/content/text.h"
#include "extract/page/html_page.h"

#define NO_BLOCK UINT32_MAX

struct amount {
	uint32_t letters;
	uint32_t linked; /* letters in links */
	uint32_t prose;	 /* letters in blocks that read as sentences */
	uint32_t links;
	uint32_t images;
	uint32_t prices;
	uint32_t titles; /* blocks that are little but a link as long as a headline */
};

struct block {
	struct node *first, *last; /* text, images and the like */
	uint32_t box;
	struct amount amount;
	uint64_t marks; /* of the inline elements around its start */
	uint32_t hash;	/* of its text */
	/* These stop at UINT8_MAX. */
	uint8_t digits, capitals, stops, commas, emphasised;
	uint8_t ending;	     /* enum ending */
	uint8_t phrase;	     /* enum phrase, that it opens with */
	bool is_only_phrase; /* apart from its links */
	bool has_label;	     /* a few words and a colon, at its start */
	bool starts_in_link, ends_in_link;
	struct echo echo;
	bool links_within_page; /* and nowhere else */
	bool links_off_site;	/* or to a file */

	bool condemned;
	bool kept;
	float chance; /* of being main content */
};

struct box {
	struct node *node;
	uint32_t parent;     /* box 0 is the body, and its own parent */
	uint32_t first, end; /* blocks */
	uint32_t box_end;    /* the next box that is not inside this one */
	struct amount amount;
	uint64_t marks;
	uint64_t all_marks; /* with those of the boxes around it */
	uint32_t kind;	    /* the same for boxes with the same tag and first name */
	bool has_class;
	bool holds_post; /* is the text of a thread's post, or lies around one */

	/* As of the last block_map_tally(): letters not condemned, and the model's view of them. */
	uint32_t eligible, kept;
	float expected;
};

struct block_map {
	struct block *blocks;
	struct box *boxes;
	uint32_t block_count, box_count;
	uint32_t headline; /* a block, or NO_BLOCK */
	struct echo full_echo;
	const struct facts *facts;
	bool is_publicised; /* it offers a title or a summary for others to show */
};

void block_map_read(struct block_map *map, const struct html_page *page);

/* Sets NODE_DROPPED on all that belongs to no kept block. */
void block_map_prune(const struct block_map *map);

void block_map_tally(struct block_map *map);

/* Keeps the blocks from `first` up to `end` that are not condemned. */
void block_map_keep(struct block_map *map, uint32_t first, uint32_t end);

void block_map_condemn(struct block_map *map, uint32_t first, uint32_t end);

void block_map_release(struct block_map *map);
DEFINE_AUTO_RELEASE(block_map)

#define FOR_EACH_BLOCK(block, map, box)                                                            \
	for (struct block * (block) = (map)->blocks + (box)->first;                                \
	     (block) < (map)->blocks + (box)->end; (block)++)

#define FOR_EACH_BOX(each, map)                                                                    \
	for (struct box * (each) = (map)->boxes; (each) < (map)->boxes + (map)->box_count; (each)++)

/* The boxes directly inside a box. */
#define FOR_EACH_INNER(inner, map, outer)                                                          \
	for (const struct box *(inner) = (outer) + 1; (inner) < (map)->boxes + (outer)->box_end;   \
	     (inner) = (map)->boxes + (inner)->box_end)

static inline void amount_add(struct amount *sum, const struct amount *more)
{
	sum->letters += more->letters;
	sum->linked += more->linked;
	sum->prose += more->prose;
	sum->links += more->links;
	sum->images += more->images;
	sum->prices += more->prices;
	sum->titles += more->titles;
}

static inline uint32_t box_block_count(const struct box *box)
{
	return box->end - box->first;
}

static inline bool box_is_code(const struct box *box)
{
	return box->node->flags & NODE_CODE;
}

static inline bool box_holds(const struct box *box, uint32_t block)
{
	return block >= box->first && block < box->end;
}

/* The smallest box that holds more text than this block. */
static inline const struct box *box_around(const struct block_map *map, const struct block *block)
{
	const struct box *box = &map->boxes[block->box];

	while (box != map->boxes && box->amount.letters == block->amount.letters)
		box = &map->boxes[box->parent];
	return box;
}
