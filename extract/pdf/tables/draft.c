#include "extract/pdf/tables/draft.h"

#include "extract/pdf/page/rows.h"
#include "extract/pdf/page/rules.h"

#define PLACE_HOLDERS_MAX 100

void draft_release(struct draft *draft)
{
	pdf_words_release(&draft->words);
	pdf_rules_release(&draft->level);
	pdf_rules_release(&draft->upright);
	free(draft->phrases);
	free(draft->lines);
	free(draft->cuts);
	free(draft->places);
	*draft = (struct draft){ 0 };
}

static bool is_wanted(const struct pdf_word *word, const struct pdf_box *box)
{
	return !word->is_taken && !word->table && pdf_box_holds(box, pdf_middle(&word->box));
}

void draft_gather(struct draft *draft, const struct pdf_page *page, struct pdf_box box,
		  bool takes_turned)
{
	draft->box = box;
	for (size_t i = 0; i < page->words.count; i++) {
		struct pdf_word word = page->words.items[i];

		word.origin = (uint32_t)i;
		if (is_wanted(&word, &box) && (!word.turns || takes_turned))
			pdf_words_add(&draft->words, &word);
	}
}

static void copy_level_rules(struct draft *draft, const struct pdf_rules *all)
{
	for (size_t i = pdf_rules_from(all, draft->box.top - draft->size);
	     i < all->count && all->items[i].at <= draft->box.bottom + draft->size; i++)
		if (MIN(all->items[i].to, draft->box.right) -
			    MAX(all->items[i].from, draft->box.left) >
		    draft->size)
			pdf_rules_add(&draft->level, all->items[i]);
}

bool draft_arrange(struct draft *draft, const struct pdf_page *page)
{
	if (draft->words.count < 2)
		return false;
	for (size_t i = 0; i < draft->words.count; i++) {
		const struct pdf_word *word = &draft->words.items[i];

		draft->size +=
			(word->turns % 2 ? MAX(pdf_width(&word->box), 1) : pdf_height(&word->box)) /
			(double)draft->words.count;
	}
	copy_level_rules(draft, &page->level);
	draft_cut_phrases(draft);
	draft_find_columns(draft);
	if (draft->columns < 2 || draft->columns > DRAFT_COLUMNS_MAX)
		return false;
	draft_find_rows(draft);
	return true;
}

/* As many as it has lines, so that beside prose it counts as a column. */
static void hold_place(struct pdf_page *page, struct pdf_table *table, double size)
{
	double step = MAX(1.3 * size, pdf_height(&table->box) / PLACE_HOLDERS_MAX);

	for (int i = 0; i == 0 || (i + 1) * step < pdf_height(&table->box); i++) {
		struct pdf_word holder = { .box = table->box,
					   .text = SPAN("table"),
					   .table = table };

		holder.box.top += i * step;
		holder.box.bottom = holder.box.top + size;
		pdf_words_add(&page->words, &holder);
	}
}

bool draft_accept(const struct draft *draft, struct pdf_page *page, struct pdf_table **tables)
{
	struct pdf_table *table = draft_to_table(draft, tables);

	if (!table)
		return false;
	for (size_t i = 0; i < draft->words.count; i++)
		page->words.items[draft->words.items[i].origin].is_taken = true;
	hold_place(page, table, draft->size);
	return true;
}

size_t count_art_in(const struct pdf_page *page, const struct pdf_box *box)
{
	/* A frame may have round corners. */
	const double margin = 6;
	struct pdf_box inner = { box->left + margin, box->top + margin, box->right - margin,
				 box->bottom - margin };
	size_t count = 0;

	for (size_t i = 0; i < page->art_count; i++)
		count += pdf_box_holds(&inner, page->art[i]);
	return count;
}
