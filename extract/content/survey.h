/* The features that blocks share, which are worked out once for each box. */
#pragma once

#include <math.h>

#include "extract/content/features.h"

#define FEATURE_MAX 127

struct box_survey {
	uint32_t outer; /* the nearest box that holds more text */
	uint32_t repeats, paragraphs;
	float score, story_score;
	uint32_t card; /* the nearest box that is one of a row of teasers, or 0 */
	bool in_menu;
	struct box_features own;
	struct inherited_features inherited;
	struct group_features same_path, same_kind;
};

struct survey {
	const struct block_map *map;
	struct box_survey *boxes;
	uint32_t best;	   /* the box with the highest score */
	uint32_t story;	   /* and that with the highest story score */
	uint32_t headline; /* the map's, or else the block that reads most like the title */
	float *weights;	   /* of each block, in story scores */
	float total_weight;
	struct page_features page;
};

void survey_take(struct survey *survey, const struct block_map *map);
void survey_release(struct survey *survey);
DEFINE_AUTO_RELEASE(survey)

/* The smallest box that holds more text than this block. */
uint32_t survey_box_around(const struct survey *survey, const struct block *block);

void inherit_marks(struct inherited_features *inherited, uint64_t marks, int8_t size);

/* Four steps to each doubling. */
static inline int8_t magnitude(uint32_t amount)
{
	uint64_t quarters = (amount + 1ULL) * 4;
	int doublings = 61 - __builtin_clzll(quarters);

	return MIN(doublings * 4 + (int)(quarters >> doublings & 3), FEATURE_MAX);
}

static inline int8_t share(float part, float whole)
{
	float scaled = part * FEATURE_MAX / (whole + 0.001f) + 0.5f;

	return MIN(scaled, FEATURE_MAX);
}

/* Tells small shares apart. */
static inline int8_t fine_share(float part, float whole)
{
	float scaled = sqrtf(part / (whole + 0.001f)) * FEATURE_MAX + 0.5f;

	return MIN(scaled, FEATURE_MAX);
}
