/*
 * Walking a tree for one block at a time mispredicts at every step. Here each split is applied to
 * a whole batch of blocks with a few vector instructions, and nothing branches on the data.
 */
#include "extract/content/model.h"

#include <math.h>

#include "extract/content/features.h"

#ifdef __x86_64__
#define WITH_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif

struct batch {
	int8_t features[sizeof(struct features)][MODEL_BATCH];
	struct block *blocks[MODEL_BATCH];
	size_t count;
};

static inline void find_leaves(int8_t *restrict leaves, const struct model_tree *tree,
			       const struct batch *batch)
{
	int8_t new_leaf = 0;

	FOR_EACH(split, tree->splits) {
		const int8_t *values = batch->features[split->feature];
		int8_t leaf = split->leaf, threshold = split->threshold;

		new_leaf++;
#pragma GCC unroll 4
		for (size_t i = 0; i < MODEL_BATCH; i++)
			leaves[i] = ((leaves[i] == leaf) & (values[i] > threshold)) ? new_leaf
										    : leaves[i];
	}
}

WITH_WIDE_VECTORS static void score_batch(struct batch *batch)
{
	int32_t sums[MODEL_BATCH] = { 0 };

	FOR_EACH(tree, model_trees) {
		int8_t leaves[MODEL_BATCH] = { 0 };

		find_leaves(leaves, tree, batch);
#pragma GCC unroll 4
		for (size_t i = 0; i < batch->count; i++)
			sums[i] += tree->values[leaves[i]];
	}
	for (size_t i = 0; i < batch->count; i++)
		batch->blocks[i]->chance = 1 / (1 + expf((float)-sums[i] / MODEL_LEAF_SCALE));
	batch->count = 0;
}

static void add_to_batch(void *context, struct block *block, const struct features *features)
{
	struct batch *batch = context;
	const int8_t *values = (const int8_t *)features;
	size_t place = batch->count++;

#pragma GCC unroll 16
	for (size_t i = 0; i < sizeof(*features); i++)
		batch->features[i][place] = values[i];
	batch->blocks[place] = block;
	if (batch->count == MODEL_BATCH)
		score_batch(batch);
}

void model_score(struct block_map *map)
{
	struct batch batch = { 0 };

	features_compute(map, add_to_batch, &batch);
	if (batch.count)
		score_batch(&batch);
}
