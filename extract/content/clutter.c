/* Names are only hints: a manual's section on cookies is named like a cookie notice. */
#include "extract/content/rules.h"

/* Above this mean chance, the model overrules a name. */
#define CLUTTER_MAX_CHANCE 0.6f
#define CLUTTER_MAX_SHARE 0.5f

static bool is_clutter(const struct outline *outline, const struct box *box)
{
	const struct box *body = outline->boxes;

	return box->marks & MARKS_OF_CLUTTER && !(box->marks & (MARK_MAIN | MARK_HEADING)) &&
	       !box_holds(box, outline->headline) &&
	       box->expected <= box->eligible * CLUTTER_MAX_CHANCE &&
	       box->expected < body->expected * CLUTTER_MAX_SHARE;
}

/* In a thread the comments are the content. */
static bool is_thread(const struct outline *outline)
{
	float expected = 0;

	FOR_EACH_BLOCK(block, outline, outline->boxes)
		if (outline->boxes[block->box].all_marks & NAMED_COMMENT)
			expected += block->chance * block->amount.letters;
	return expected > outline->boxes[0].expected * CLUTTER_MAX_SHARE;
}

void condemn_clutter(struct outline *outline)
{
	uint32_t spared = is_thread(outline) ? NAMED_COMMENT : 0;

	for (uint32_t i = 1; i < outline->box_count; i++) {
		const struct box *box = &outline->boxes[i];

		if (!(box->marks & MARKS_OF_CLUTTER & ~spared) || !is_clutter(outline, box))
			continue;
		FOR_EACH_BLOCK(block, outline, box)
			block->condemned = true;
		i = box->box_end - 1;
	}
	outline_tally(outline);
}
