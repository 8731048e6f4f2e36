#include "extract/content/rules.h"

#define RAIL_MIN_LINKS 3
#define MARKS_OF_CONTENT (MARK_MAIN | MARK_ARTICLE | MARK_QUOTE | MARK_FIGURE)

struct landmarks {
	const struct outline *outline;
	bool has_main;
	uint32_t prose_end; /* the block after the last prose that no landmark condemns */
};

static bool is_mostly_links(const struct box *box)
{
	return box->amount.links && box->amount.linked >= box->amount.letters * 0.8;
}

static bool is_rail(const struct box *box)
{
	return box->amount.links >= RAIL_MIN_LINKS && is_mostly_links(box) &&
	       !(box->all_marks & MARK_HEADING);
}

static bool is_table_of_contents(const struct outline *outline, const struct box *box)
{
	uint32_t within_page = 0;

	if (box->all_marks & MARK_TABLE || box->amount.links < RAIL_MIN_LINKS ||
	    !(box->marks & NAMED_CONTENTS || (box->marks & MARK_LIST && is_rail(box))) ||
	    box->amount.prose)
		return false;
	FOR_EACH_BLOCK(block, outline, box)
		within_page += block->links_within_page;
	return within_page > box_block_count(box) * 0.7;
}

/* A landmark that was left open, or a name on a wrapper, takes in the content too. */
static bool holds_the_content(const struct outline *outline, const struct box *box)
{
	const struct amount *total = &outline->boxes[0].amount;

	return box->marks & MARK_MAIN ||
	       (box->amount.prose > total->prose / 2 &&
		(box_holds(box, outline->headline) || box->amount.prose > 1000));
}

static bool is_chrome(const struct landmarks *page, const struct box *box)
{
	const struct outline *outline = page->outline;
	uint32_t marks = box->marks;
	bool has_headline = box_holds(box, outline->headline);
	bool before_headline = outline->headline != NO_BLOCK && box->end <= outline->headline;

	if (marks & (MARK_NAV | MARK_DIALOG) || is_table_of_contents(outline, box))
		return true;
	if (marks & NAMED_MENU && !box->amount.prose && !has_headline &&
	    box->amount.linked * 8 > box->amount.letters && !(marks & MARK_HEADING))
		return true;
	if (box->all_marks & MARKS_OF_CONTENT || has_headline)
		return false;
	if (marks & (MARK_HEADER | MARK_FOOTER | MARK_ASIDE) && !(marks & NAMED_NOTE))
		return !(marks & MARK_HEADER) || page->has_main || before_headline || !box->first;
	if (marks & NAMED_FOOTER)
		return page->has_main || box->end >= page->prose_end;
	if (marks & NAMED_HEADER)
		return page->has_main || before_headline;
	if (marks & NAMED_SIDEBAR)
		return page->has_main || box->amount.linked > box->amount.letters / 2;
	return is_rail(box) && (page->has_main || before_headline);
}

void condemn_chrome(struct outline *outline)
{
	struct landmarks page = { outline };

	FOR_EACH_BOX(box, outline)
		page.has_main |= box->marks & MARK_MAIN && box->amount.letters;
	for (uint32_t i = 0; i < outline->block_count; i++)
		if (outline->blocks[i].amount.prose &&
		    !(outline->boxes[outline->blocks[i].box].all_marks &
		      (MARK_FOOTER | MARK_DIALOG)))
			page.prose_end = i + 1;
	for (uint32_t i = 1; i < outline->box_count; i++) {
		const struct box *box = &outline->boxes[i];

		if (holds_the_content(outline, box) || !is_chrome(&page, box))
			continue;
		FOR_EACH_BLOCK(block, outline, box)
			block->condemned = true;
		i = box->box_end - 1;
	}
}
