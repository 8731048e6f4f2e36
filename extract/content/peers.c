/*
 * Boxes of one kind do one job. If the model keeps most posts of a thread, those that it left out
 * are merely short, and the same goes for the sections of a manual.
 */
#include "base/alloc.h"
#include "extract/content/groups.h"
#include "extract/content/rules.h"

#define PEERS_MIN_KEPT 0.8f
#define PEERS_MIN_SHARE 0.4f
#define AUTHOR_MAX_LETTERS 50
#define MARKS_OF_POSTS (NAMED_POST | NAMED_COMMENT | MARK_ARTICLE)

struct peers {
	uint32_t kept_count;
	uint32_t eligible, kept;
	uint32_t end; /* of the last one counted, so that those inside it are not */
};

static bool could_be_author(const struct block *block)
{
	return block->amount.letters && block->amount.letters <= AUTHOR_MAX_LETTERS &&
	       block->digits < block->amount.letters && !block->condemned;
}

static bool is_named_author(const struct outline *outline, const struct block *block,
			    const struct box *post)
{
	uint32_t marks = block->marks;

	for (int level = 0, box = block->box; level < 3 && outline->boxes + box != post; level++) {
		marks |= outline->boxes[box].marks;
		box = outline->boxes[box].parent;
	}
	return marks & NAMED_AUTHOR;
}

/* The author is whoever the markup calls so, or else the short line that the post starts with. */
static void keep_author(struct outline *outline, const struct box *text, uint32_t from, uint32_t to)
{
	const struct box *post = text;
	struct block *author = NULL;

	for (int level = 0; level < 6 && post->parent; level++) {
		const struct box *outer = &outline->boxes[post->parent];

		if (outer->first < from || (outer->end > to && post->first < text->first))
			break;
		post = outer;
	}
	for (uint32_t i = post->first; i < MIN(post->end, to); i++) {
		struct block *block = &outline->blocks[i];

		if (box_holds(text, i) || !could_be_author(block))
			continue;
		if (is_named_author(outline, block, post)) {
			author = block;
			break;
		}
		if (!author && i < text->first)
			author = block;
	}
	if (author)
		author->kept = true;
}

static bool are_content(const struct peers *peers, const struct box *body)
{
	return peers->kept_count > 1 && peers->kept >= peers->eligible * PEERS_MIN_KEPT &&
	       peers->kept >= body->kept * PEERS_MIN_SHARE;
}

void keep_peers(struct outline *outline)
{
	AUTO_FREE uint32_t *group = xcalloc(outline->box_count, sizeof(*group));
	AUTO_FREE struct peers *all = xcalloc(outline->box_count, sizeof(*all));

	for (uint32_t i = 0; i < outline->box_count; i++)
		group[i] = outline->boxes[i].kind;
	groups_find(group, outline->box_count);
	for (uint32_t i = 1; i < outline->box_count; i++) {
		const struct box *box = &outline->boxes[i];
		struct peers *peers = &all[group[i]];

		if (!box->has_class || box->first < peers->end)
			continue;
		peers->kept_count += box->kept > 0;
		peers->eligible += box->eligible;
		peers->kept += box->kept;
		peers->end = box->end;
	}

	const struct box *previous = NULL;
	uint32_t from = 0;

	for (uint32_t i = 1; i < outline->box_count; i++) {
		const struct box *box = &outline->boxes[i];

		if (!are_content(&all[group[i]], outline->boxes) || !box->eligible)
			continue;
		outline_keep(outline, box->first, box->end);
		if (previous && previous->all_marks & MARKS_OF_POSTS)
			keep_author(outline, previous, from, box->first);
		from = previous ? previous->end : 0;
		previous = box;
		i = box->box_end - 1;
	}
	if (previous && previous->all_marks & MARKS_OF_POSTS)
		keep_author(outline, previous, from, outline->block_count);
	outline_tally(outline);
}
