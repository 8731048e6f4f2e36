#include "extract/content/content.h"

#include "extract/content/chrome.h"

void content_select(struct page *page, enum extract_mode mode)
{
	static const struct lexicon no_lexicon;
	AUTO(outline) struct outline outline = { 0 };
	bool any_text = false;

	(void)mode;
	outline_read(&outline, page, &no_lexicon, NULL);
	chrome_condemn(&outline);
	FOR_EACH_BLOCK(block, &outline, outline.boxes) {
		block->kept = !block->condemned;
		any_text |= block->kept && block->amount.letters;
	}
	if (any_text)
		outline_prune(&outline);
}
