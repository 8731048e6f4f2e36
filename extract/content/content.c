#include "extract/content/content.h"

#include "extract/content/model.h"
#include "extract/content/rules.h"

#define CUTOFF_ROUNDS 4

static float chance_of(const struct block *block)
{
	return block->condemned ? 0 : block->chance;
}

/* A block raises the expected F1 if its chance is above half of that F1. */
static void keep_likely_blocks(struct outline *outline)
{
	float cutoff = 0;

	for (int round = 0; round < CUTOFF_ROUNDS; round++) {
		float right = 0, kept = 0;

		FOR_EACH_BLOCK(block, outline, outline->boxes) {
			float letters = chance_of(block) > cutoff ? block->amount.letters : 0;

			right += letters * block->chance;
			kept += letters;
		}
		cutoff = right / (kept + outline->boxes[0].expected + 1);
	}
	FOR_EACH_BLOCK(block, outline, outline->boxes)
		block->kept = chance_of(block) > cutoff;
	outline_tally(outline);
}

static void select_clean(struct outline *outline)
{
	model_score(outline);
	outline_tally(outline);
	condemn_chrome(outline);
	condemn_overlays(outline);
	keep_likely_blocks(outline);
	condemn_clutter(outline);
	keep_posts(outline);
	keep_code_and_notes(outline);
	keep_flows(outline);
	keep_plain_text(outline);
	keep_whole_lists(outline);
	keep_headings(outline);
	keep_pictures(outline);
}

static void select_complete(struct outline *outline)
{
	condemn_chrome(outline);
	outline_keep(outline, 0, outline->block_count);
	outline_tally(outline);
	keep_whole_lists(outline);
}

void content_select(struct html_page *page, enum extract_mode mode)
{
	AUTO(outline) struct outline outline = { 0 };

	outline_read(&outline, page);
	/* The model goes by structure, which a page loses where it is flattened. */
	if (mode == EXTRACT_CLEAN && !page->tree.flattened)
		select_clean(&outline);
	/* A page with visible text never comes back empty: if need be, less is dropped. */
	if (!outline.boxes[0].kept)
		select_complete(&outline);
	if (outline.boxes[0].kept)
		outline_prune(&outline);
	if (page->has_embeds)
		keep_embeds(&outline, mode);
}
