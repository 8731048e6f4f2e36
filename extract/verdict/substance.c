#include "extract/verdict/substance.h"

#include "extract/content/marks.h"
#include "extract/content/text.h"

#define MARKS_OF_LANDMARKS (MARK_NAV | MARK_FOOTER | MARK_ASIDE | MARK_DIALOG)
#define MARKS_OF_MARGINS                                                                           \
	(MARKS_OF_LANDMARKS | MARKS_OF_CLUTTER | MARK_HEADER | NAMED_MENU | NAMED_HEADER |         \
	 NAMED_FOOTER | NAMED_SIDEBAR)

struct tally {
	struct substance substance;
	struct name_cache names;
	size_t block;
};

static void count(struct tally *tally, const struct node *node, bool in_link)
{
	struct substance *sum = &tally->substance;
	struct text_measure text = { 0 };

	if (node_is_text(node)) {
		text_measure_add(&text, node_text(node));
		*(in_link ? &sum->linked : &sum->letters) += text.letters;
		if (node->text_len > sum->longest_text.len && text.letters)
			sum->longest_text = node_text(node);
		tally->block += text.letters;
		sum->longest_block = MAX(sum->longest_block, tally->block);
		return;
	}
	if (node->tag == TAG_LABEL || node->tag == TAG_LEGEND ||
	    role_of(node, &tally->names).marks & MARKS_OF_LANDMARKS)
		return;
	if (node_is(node, IS_BLOCK))
		tally->block = 0;
	in_link |= node->tag == TAG_A && node_attribute(node, ATTR_HREF).data;
	FOR_EACH_CHILD(child, node)
		if (!node_is_omitted(child))
			count(tally, child, in_link);
}

struct substance substance_of(const struct tree *tree)
{
	struct tally tally = { 0 };

	marks_init();
	count(&tally, tree->body, false);
	return tally.substance;
}

bool is_in_margin(const struct tree *tree, const struct node *node)
{
	const struct node *headline = node_find(tree->body, TAG_H1);
	struct name_cache names = { 0 };

	marks_init();
	for (; node && node != tree->body; node = node->parent) {
		uint64_t marks = node_is_text(node) ? 0 : role_of(node, &names).marks;

		if (marks & MARK_MAIN)
			return false;
		/* Around the headline, such names describe the layout: "has-sidebar". */
		if (marks & MARKS_OF_MARGINS &&
		    (marks & (MARKS_OF_LANDMARKS | MARK_HEADER) || !node_contains(node, headline)))
			return true;
	}

	const struct node *main = node_find(tree->body, TAG_MAIN);

	return main && node_text_size(main, 1);
}
