/*
 * Walking a tree for one block at a time mispredicts at every step. Here each split is applied to
 * a whole batch of blocks with a few vector instructions, and nothing branches on the data.
 */
#include "extract/content/model.h"

#include <math.h>

#include "extract/content/features.h"

typedef int8_t lanes __attribute__((vector_size(16)));

#define VECTORS (MODEL_BATCH / sizeof(lanes))

union column {
	int8_t of[MODEL_BATCH];
	lanes vectors[VECTORS];
};

struct batch {
	union column features[sizeof(struct features)];
	struct block *blocks[MODEL_BATCH];
	size_t count;
};

static union column find_leaves(const struct model_tree *tree, const struct batch *batch)
{
	union column leaves = { 0 };
	lanes new_leaf = { 0 };

	FOR_EACH(split, tree->splits) {
		const lanes *values = batch->features[split->feature].vectors;

		new_leaf += 1;
#pragma GCC unroll 8
		for (size_t i = 0; i < VECTORS; i++) {
			lanes moves =
				(leaves.vectors[i] == split->leaf) & (values[i] > split->threshold);

			leaves.vectors[i] += moves & (new_leaf - split->leaf);
		}
	}
	return leaves;
}

static void score_batch(struct batch *batch)
{
	int32_t sums[MODEL_BATCH] = { 0 };

	FOR_EACH(tree, model_trees) {
		union column leaves = find_leaves(tree, batch);

		for (size_t i = 0; i < batch->count; i++)
			sums[i] += tree->values[leaves.of[i]];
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

	for (size_t i = 0; i < sizeof(*features); i++)
		batch->features[i].of[place] = values[i];
	batch->blocks[place] = block;
	if (batch->count == MODEL_BATCH)
		score_batch(batch);
}

void model_score(struct outline *outline)
{
	struct batch batch = { 0 };

	features_compute(outline, add_to_batch, &batch);
	if (batch.count)
		score_batch(&batch);
}
