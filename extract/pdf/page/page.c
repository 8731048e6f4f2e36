#include "extract/pdf/page/page.h"

#include "base/alloc.h"
#include "extract/pdf/page/rules.h"

void pdf_page_release(struct pdf_page *page)
{
	pdf_words_release(&page->words);
	pdf_rules_release(&page->level);
	pdf_rules_release(&page->upright);
	arena_release(&page->arena);
	free(page->art);
	*page = (struct pdf_page){ 0 };
}

void pdf_page_turn(struct pdf_page *page)
{
	struct pdf_rules was_level = page->level;

	page->box = pdf_box_turned(page->box, 1);
	for (size_t i = 0; i < page->words.count; i++) {
		struct pdf_word *word = &page->words.items[i];

		word->box = pdf_box_turned(word->box, 1);
		word->turns = word->turns == PDF_SLANTED ? PDF_SLANTED : (word->turns + 3) % 4;
	}
	for (size_t i = 0; i < page->art_count; i++)
		page->art[i] = (struct pdf_point){ page->art[i].y, -page->art[i].x };
	page->level = page->upright;
	page->upright = was_level;
	for (size_t i = 0; i < page->level.count; i++)
		page->level.items[i].at *= -1;
	for (size_t i = 0; i < page->upright.count; i++) {
		struct pdf_rule *rule = &page->upright.items[i];

		*rule = (struct pdf_rule){ rule->at, -rule->to, -rule->from };
	}
	pdf_rules_sort(&page->level);
}

void pdf_words_add(struct pdf_words *words, const struct pdf_word *word)
{
	words->items = xgrow(words->items, &words->capacity, words->count, sizeof(*word));
	words->items[words->count++] = *word;
}

void pdf_words_sweep(struct pdf_words *words)
{
	size_t kept = 0;

	for (size_t i = 0; i < words->count; i++)
		if (!words->items[i].is_taken)
			words->items[kept++] = words->items[i];
	words->count = kept;
}

void pdf_words_release(struct pdf_words *words)
{
	free(words->items);
	*words = (struct pdf_words){ 0 };
}

void pdf_rules_add(struct pdf_rules *rules, struct pdf_rule rule)
{
	rules->items = xgrow(rules->items, &rules->capacity, rules->count, sizeof(rule));
	rules->items[rules->count++] = rule;
}

void pdf_rules_release(struct pdf_rules *rules)
{
	free(rules->items);
	*rules = (struct pdf_rules){ 0 };
}

struct pdf_box pdf_box_turned(struct pdf_box box, int quarters)
{
	while (quarters-- > 0)
		box = (struct pdf_box){ box.top, -box.right, box.bottom, -box.left };
	return box;
}

struct pdf_box pdf_box_around(struct pdf_box a, struct pdf_box b)
{
	return (struct pdf_box){ MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
				 MAX(a.bottom, b.bottom) };
}
