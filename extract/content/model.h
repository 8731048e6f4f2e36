/* The learned part of content selection. tools/model/ makes its table. */
#pragma once

#include "extract/content/block_map.h"

#define MODEL_TREES 200
#define MODEL_LEAVES 32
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

extern const struct model_tree model_trees[MODEL_TREES];

/* Sets the chance of each block. */
void model_score(struct block_map *map);
