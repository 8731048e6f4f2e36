/*
 * Forums and Q&A. The texts of a thread's posts are boxes of one kind, so the posts that the model
 * is sure of lead to those that are merely short.
 */
#include "base/alloc.h"
#include "extract/content/groups.h"
#include "extract/content/rules.h"

/* How much of what is kept the posts must hold. */
#define THREAD_MIN_SHARE 0.5f
#define THREAD_MIN_SIGNED 0.7f
#define THREAD_MIN_KEPT 0.6f
#define AUTHOR_MAX_LETTERS 40
#define AUTHOR_MAX_BLOCKS 24
#define AUTHOR_MAX_LEVELS 3
#define DATE_MIN_DIGITS 5
#define POST_MAX_LEVELS 12

struct candidate {
	uint32_t count, signed_count, named_count, likely_count;
	uint32_t eligible, kept;
	uint32_t end; /* of the last one counted, so that those inside it are not */
};

static bool could_be_author(const struct block *block)
{
	return block->amount.letters <= AUTHOR_MAX_LETTERS && block->digits < block->amount.letters;
}

static bool is_named_author(const struct block_map *map, const struct block *block)
{
	uint64_t marks = block->marks;
	const struct box *box = &map->boxes[block->box];

	for (int i = 0; i < AUTHOR_MAX_LEVELS && box_block_count(box) < AUTHOR_MAX_BLOCKS; i++) {
		marks |= box->marks;
		box = &map->boxes[box->parent];
	}
	return marks & NAMED_AUTHOR && block->digits < block->amount.letters &&
	       block->amount.letters <= 2 * AUTHOR_MAX_LETTERS;
}

/* The box with a post's text and what goes with it, given where the texts beside it lie. */
static const struct box *post_around(const struct block_map *map, const struct box *text,
				     uint32_t from, uint32_t to)
{
	const struct box *post = text;

	for (int i = 0; i < POST_MAX_LEVELS && post->parent; i++) {
		const struct box *outer = &map->boxes[post->parent];

		/* A post may hold the replies to it, which come after its text. */
		if (outer->first < from || (outer->end > to && post->first < text->first))
			break;
		post = outer;
	}
	return post;
}

/* A name is short and links to a profile, unlike an avatar's initial, a rank or a date. */
static int likeness_to_author(const struct block_map *map, const struct block *block, bool is_above)
{
	uint64_t marks = block->marks | map->boxes[block->box].marks;
	bool is_named = is_named_author(map, block);

	if (block->amount.letters < 2 || block->amount.letters > 2 * AUTHOR_MAX_LETTERS ||
	    block->digits == block->amount.letters || !(is_named || is_above))
		return 0;
	return 3 + 2 * is_named + !!(marks & NAMED_AUTHOR) + 2 * !!block->amount.linked -
	       !could_be_author(block) - 2 * (block->digits >= DATE_MIN_DIGITS) -
	       !!(marks & NAMED_DETAILS);
}

/* A comment on a post has an author too. */
static bool is_in_comment_on(const struct block_map *map, const struct block *block,
			     const struct box *text)
{
	return block->condemned &&
	       map->boxes[block->box].all_marks & ~text->all_marks & NAMED_COMMENT;
}

/* Keeps the likeliest line, and the next that ties with it: an editor may be named first. */
static void keep_author(struct block_map *map, const struct box *text, uint32_t from, uint32_t to)
{
	const struct box *post = post_around(map, text, from, to);
	struct block *first = NULL, *last = NULL;
	int best = 0;

	if (map->headline < text->first)
		from = MAX(from, map->headline + 1);
	for (uint32_t i = MAX(post->first, from); i < MIN(post->end, to); i++) {
		struct block *block = &map->blocks[i];
		int likeness =
			box_holds(text, i) ? 0 : likeness_to_author(map, block, i < text->first);

		if (i >= text->end && is_in_comment_on(map, block, text))
			continue;
		if (likeness > best) {
			first = last = block;
			best = likeness;
		} else if (first && last == first && likeness == best && i >= text->end) {
			last = block;
		}
	}
	if (first) {
		first->kept = last->kept = true;
		first->condemned = last->condemned = false;
	}
}

static bool is_thread(const struct candidate *texts, const struct box *body)
{
	bool is_signed = texts->signed_count >= MAX(2, texts->count * THREAD_MIN_SIGNED);
	bool is_named = texts->named_count == texts->count;

	if (texts->kept < body->kept * THREAD_MIN_SHARE ||
	    texts->kept < texts->eligible * THREAD_MIN_KEPT)
		return false;
	return is_signed + is_named + (texts->likely_count > 1) >= 2 &&
	       texts->count > (is_named ? 1 : 2);
}

/* Returns, for each block, how many before it name an author. */
static uint32_t *count_authors(const struct block_map *map)
{
	uint32_t *counts = xcalloc(map->block_count + 1, sizeof(*counts));

	for (uint32_t i = 0; i < map->block_count; i++)
		counts[i + 1] = counts[i] + is_named_author(map, &map->blocks[i]);
	return counts;
}

static bool is_named_post(const struct block_map *map, const struct box *box, uint32_t from)
{
	for (int i = 0; i < 3 && box->first >= from; i++) {
		if (box->marks & (NAMED_POST | NAMED_COMMENT))
			return true;
		box = &map->boxes[box->parent];
	}
	return false;
}

/* With no names to go by, a short link at the start of the box around the text. */
static bool follows_linked_name(const struct block_map *map, const struct box *text, uint32_t from)
{
	const struct box *post = &map->boxes[text->parent];
	const struct block *first = &map->blocks[post->first];

	return post->first >= from && post->first < text->first && first->amount.linked &&
	       could_be_author(first) && !(map->boxes[first->box].marks & MARK_HEADING);
}

static void add_candidate(struct candidate *texts, const struct block_map *map,
			  const struct box *box, const uint32_t *authors)
{
	uint32_t from = MAX(texts->end, box->first - MIN(box->first, AUTHOR_MAX_BLOCKS));
	uint32_t to = MIN(box->end + AUTHOR_MAX_BLOCKS, map->block_count);

	texts->signed_count += follows_linked_name(map, box, texts->end) ||
			       authors[box->first] > authors[from] ||
			       (!texts->count && authors[to] > authors[box->first]) ||
			       (authors[box->end] > authors[box->first] &&
				box->marks & (MARK_ARTICLE | NAMED_POST | NAMED_COMMENT));
	texts->count++;
	texts->named_count += is_named_post(map, box, texts->end);
	texts->likely_count += box->kept > box->eligible / 2 && box->amount.prose;
	texts->eligible += box->eligible;
	texts->kept += box->kept;
	texts->end = box->end;
}

/* Returns the first box of the kind that holds the posts and the least besides, or NULL. */
static const struct box *find_first_text(const struct block_map *map)
{
	AUTO_FREE uint32_t *first = xcalloc(map->box_count, sizeof(*first));
	AUTO_FREE uint32_t *authors = count_authors(map);
	AUTO_FREE struct candidate *kinds = xcalloc(map->box_count, sizeof(*kinds));
	const struct box *best = NULL;
	float best_score = 0;

	for (uint32_t i = 0; i < map->box_count; i++)
		first[i] = map->boxes[i].kind;
	groups_find(first, map->box_count);
	for (uint32_t i = 1; i < map->box_count; i++) {
		const struct box *box = &map->boxes[i];

		if (box->has_class && box->eligible && box->node->tag != TAG_P &&
		    !(box->marks & (MARK_LIST | MARK_HEADING)) &&
		    box->first >= kinds[first[i]].end && !box_holds(box, map->headline))
			add_candidate(&kinds[first[i]], map, box, authors);
	}
	for (uint32_t i = 1; i < map->box_count; i++) {
		if (first[i] != i || !is_thread(&kinds[i], map->boxes))
			continue;

		float score = (float)kinds[i].kept / (kinds[i].eligible + map->boxes[0].kept);

		if (score >= best_score) {
			best = &map->boxes[i];
			best_score = score;
		}
	}
	return best;
}

static struct box *next_text(struct block_map *map, uint32_t kind, uint32_t from_box)
{
	for (uint32_t i = from_box; i < map->box_count; i++)
		if (map->boxes[i].kind == kind && map->boxes[i].eligible)
			return &map->boxes[i];
	return NULL;
}

void keep_posts(struct block_map *map)
{
	const struct box *first = find_first_text(map);

	if (!first)
		return;

	struct box *text = next_text(map, first->kind, 1);
	uint32_t from = 0;

	while (text) {
		struct box *next = next_text(map, text->kind, text->box_end);

		block_map_keep(map, text->first, text->end);
		keep_author(map, text, from, next ? next->first : map->block_count);
		for (struct box *box = text; !box->holds_post; box = &map->boxes[box->parent])
			box->holds_post = true;
		from = text->end;
		text = next;
	}
	block_map_tally(map);
}
