/*
 * What the model knows of a block. Each feature is a number from 0 to 127: a share, or the
 * logarithm of an amount. A change here, or to what feeds it, calls for `make model`.
 */
#pragma once

#include "extract/content/block_map.h"

#define FEATURE_BOXES 3
#define FEATURE_NEIGHBOURS 2

struct text_features {
	int8_t tag, letters, linked, ending, phrase;
};

struct box_features {
	int8_t page_letters, page_prose; /* its share of these */
	int8_t linked, prose, block_letters, blocks, paragraphs, images, prices, titles;
	int8_t score;	    /* for paragraphs close beneath it, against the page's best */
	int8_t story_score; /* the same, favouring those that follow the headline and echo it */
	int8_t repeats;	    /* siblings of its kind */
	int8_t has_class;
};

/* What a box has from itself and the boxes around it. */
struct inherited_features {
	/* The size of the nearest box with each mark, which tells "sidebar" from "has-sidebar". */
	int8_t marked[MARK_COUNT];
	int8_t marked_as_frame;
	int8_t best_score, below_best; /* the best score among them, and how far up it is */
	int8_t most_repeats, repeated_letters;
	int8_t with_headline, with_best; /* the size of the nearest that also holds these */
	int8_t best_story_score, with_story;
	int8_t card_letters, cards; /* of the nearest that is one of a row of teasers */
	int8_t article;		    /* whose the nearest is */
	int8_t opening_phrase;	    /* of the nearest that opens with one */
	int8_t depth;
};

/* Of all the blocks that are like a block in some way. */
struct group_features {
	int8_t page_prose, linked, prose, block_letters, blocks, story;
};

struct page_features {
	int8_t letters, prose, linked, prices, best_share, best_prose;
	int8_t story_prose, story_share, has_headline, description_words;
	int8_t is_dated, is_signed, path_bytes;
	int8_t in_main, in_article, in_comment, in_card, in_forum;
};

struct features {
	struct text_features text, before[FEATURE_NEIGHBOURS], after[FEATURE_NEIGHBOURS], heading;
	int8_t links, digits, capitals, stops, commas, emphasised, has_price, copies, is_copy;
	int8_t images, starts_in_link, ends_in_link, is_only_phrase, has_label, links_off_site;
	int8_t after_picture, before_picture;
	int8_t title_echo, description_echo, description_share;

	int8_t letters_before, prose_before, from_headline, prose_from_headline, from_best;
	int8_t from_story, past_story, prose_past_story;
	int8_t titles_passed, h1s_passed, longest_gap, clutter_passed; /* since the story began */
	int8_t since_heading, since_prose, until_prose;
	int8_t near_prose_before, near_prose_after, near_linked, place_in_box;

	struct box_features boxes[FEATURE_BOXES]; /* going outward, with wrappers left out */
	struct inherited_features inherited;
	struct group_features same_path, same_kind;
	struct page_features page;
};

typedef void features_consumer(void *context, struct block *block, const struct features *features);

/* Goes through the blocks in order, less those without letters and the links in menus. */
void features_compute(const struct block_map *map, features_consumer *consume, void *context);
