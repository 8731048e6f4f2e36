/* A frame or player has no text for the model to judge, so it shares the fate of its neighbours. */
#include "extract/content/rules.h"

/* A page that keeps fewer letters than this is there for its frames. */
#define BARE_PAGE_LETTERS 200

#define MARKS_OF_CHROME (MARK_NAV | MARK_FOOTER | MARK_DIALOG)
#define MARKS_OF_MARGINS (MARKS_OF_CHROME | MARK_ASIDE | NAMED_SIDEBAR | NAMED_FOOTER)

struct walk {
	const struct block_map *map;
	struct name_cache names;
	uint64_t unwanted; /* marks */
	uint32_t next_box, next_block;
	const struct block *text_before, *text_after;
};

static bool is_kept_within(const struct walk *walk, const struct block *block,
			   const struct box *box)
{
	return block && box_holds(box, (uint32_t)(block - walk->map->blocks)) && block->kept;
}

static const struct block *text_after(struct walk *walk)
{
	const struct block *end = walk->map->blocks + walk->map->block_count;

	walk->text_after = MAX(walk->text_after, walk->map->blocks + walk->next_block);
	while (walk->text_after < end && !walk->text_after->amount.letters)
		walk->text_after++;
	return walk->text_after < end ? walk->text_after : NULL;
}

/* `marks` are those of the elements between the embed and the box. */
static bool is_content(struct walk *walk, const struct box *box, uint64_t marks)
{
	const struct box *body = walk->map->boxes;

	/* A box with no more than a caption says nothing of where it stands. */
	for (; box != body && !box->kept && box_block_count(box) <= 2; box = body + box->parent)
		marks |= box->marks;
	if (marks & walk->unwanted)
		return false;
	if (is_kept_within(walk, walk->text_before, box) ||
	    is_kept_within(walk, text_after(walk), box))
		return true;
	if (box->all_marks & walk->unwanted)
		return false;
	return body->kept < BARE_PAGE_LETTERS ||
	       ((marks | box->marks) & (MARK_MAIN | MARK_ARTICLE) &&
		(box->kept || marks & MARK_MAIN));
}

/* Meets the boxes and blocks in the order in which they were read. */
static bool keep_within(struct walk *walk, struct node *node, const struct box *box, uint64_t marks)
{
	const struct block_map *map = walk->map;
	const struct block *block = &map->blocks[walk->next_block];
	bool holds_kept = false;

	if (walk->next_box < map->box_count && map->boxes[walk->next_box].node == node) {
		box = &map->boxes[walk->next_box++];
		marks = 0;
	} else if (!node_is_text(node)) {
		marks |= role_of(node, &walk->names).marks;
	}
	if (walk->next_block < map->block_count && block->first == node) {
		walk->text_before = block->amount.letters ? block : walk->text_before;
		walk->next_block++;
	}
	if (node->flags & NODE_EMBED) {
		holds_kept = is_content(walk, box, marks);
		if (!holds_kept)
			node->flags &= ~NODE_EMBED;
	}
	if (!(node->flags & (NODE_HIDDEN | NODE_FURNITURE)))
		FOR_EACH_CHILD(child, node)
			if (!(child->flags & NODE_HIDDEN))
				holds_kept |= keep_within(walk, child, box, marks);
	if (holds_kept)
		node->flags &= ~NODE_DROPPED;
	return holds_kept;
}

void keep_embeds(const struct block_map *map, enum extract_mode mode)
{
	struct walk walk = {
		.map = map,
		.unwanted = MARKS_OF_MARGINS | (mode == EXTRACT_CLEAN ? MARKS_OF_CLUTTER : 0),
		.text_after = map->blocks,
	};

	keep_within(&walk, map->boxes[0].node, map->boxes, 0);
}
