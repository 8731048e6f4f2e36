/* The learned part of content selection. tools/model/ makes its table. */
#pragma once

#include "extract/content/hash.h"

#define MODEL_TREES 200
#define MODEL_LEAVES 32
#define MODEL_LEXICON_BITS 14
/* Leaves hold log-odds multiplied by this. */
#define MODEL_LEAF_SCALE 256
/* How many blocks are scored side by side. */
#define MODEL_BATCH 64

/*
 * A tree is stored as it grew. All blocks start in leaf 0, and split number n moves those in
 * `leaf` whose feature is above the threshold to leaf n + 1.
 */
struct model_tree {
	struct model_split {
		int8_t leaf;
		uint8_t feature;
		int8_t threshold;
	} splits[MODEL_LEAVES - 1];
	int16_t values[MODEL_LEAVES];
};

/* How much a word speaks for content, by its hash. */
struct lexicon {
	int8_t names[1 << MODEL_LEXICON_BITS]; /* in a class or an id */
	int8_t words[1 << MODEL_LEXICON_BITS]; /* at the start of a block */
};

extern const struct lexicon model_lexicon;
extern const struct model_tree model_trees[MODEL_TREES];

static inline size_t lexicon_slot(uint64_t word)
{
	return hash_slot(word, MODEL_LEXICON_BITS);
}

struct outline;

/* Sets the chance of each block. */
void model_score(struct outline *outline);
