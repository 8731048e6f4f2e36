/*
 * What the model knows of a block. Each feature is a number from 0 to 127: a share, or the
 * logarithm of an amount. A change here, or to what feeds it, calls for `make model`.
 */
#pragma once

#include "extract/content/outline.h"

#define FEATURE_BOXES 5
#define FEATURE_NEIGHBOURS 2

struct text_features {
	int8_t tag, letters, linked, ends_sentence, says;
};

struct box_features {
	int8_t page_letters, page_prose; /* its share of these */
	int8_t linked, prose, block_letters, blocks, images;
	int8_t score;	/* for paragraphs close beneath it, against the page's best */
	int8_t repeats; /* siblings of its kind */
	int8_t prose_blocks, is_bare;
};

/* Of all the blocks that are like a block in some way. */
struct group_features {
	int8_t page_prose, linked, block_letters, blocks, prose;
};

/* What a box has from the boxes around it. */
struct inherited_features {
	int8_t marked[MARK_COUNT]; /* the size of the nearest box with each mark */
	int8_t clutter;
	int8_t best_score, below_best; /* the best score among them, and how far up it is */
	int8_t most_repeats, repeated_letters;
	int8_t with_headline, with_description,
		with_best; /* the size of the nearest that also holds these */
	int8_t depth;
};

struct features {
	struct text_features text, before[FEATURE_NEIGHBOURS], after[FEATURE_NEIGHBOURS];
	int8_t links, links_within_page, images, digits, capitals, stops, commas, emphasised;
	int8_t title_words, description_words, copies, is_copy;

	int8_t letters_before, prose_before, from_headline, prose_from_headline, from_best;
	int8_t since_prose, until_prose, near_prose_before, near_prose_after, near_linked;
	int8_t place_in_box;
	struct text_features heading;
	int8_t since_heading, since_clutter_heading, from_description;

	struct box_features boxes[FEATURE_BOXES]; /* going outward, with wrappers left out */
	struct inherited_features inherited;
	struct group_features same_path, same_kind;

	struct page_features {
		int8_t letters, prose, linked, best_prose, best_linked;
		int8_t in_main, in_article, in_post, in_card;
	} page;
};

/* Is given the features of each block that has letters, in order. */
typedef void features_consumer(void *context, struct block *block, const struct features *features);

void features_compute(const struct outline *outline, features_consumer *consume, void *context);
