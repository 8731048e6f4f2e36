/* Tables that a file's tags point out. Some programs tag whatever lays out a page so. */
#include "extract/pdf/page/rows.h"
#include "extract/pdf/tables/draft.h"
#include "extract/pdf/tables/find.h"

#define TABLES_MAX 64
#define CELL_MAX_WORDS 250

static bool is_plain_table(const struct draft *draft)
{
	size_t with_several = 0;

	FOR_EACH_LINE(line, draft)
		with_several += line->count > 1;
	return draft->rows > 1 && with_several > 1 &&
	       draft->words.count < CELL_MAX_WORDS * draft->rows;
}

static void try_table(struct pdf_page *page, int id, struct pdf_table **tables)
{
	AUTO(draft) struct draft draft = { .is_tagged = true };

	for (size_t i = 0; i < page->words.count; i++) {
		struct pdf_word *word = &page->words.items[i];

		word->origin = (uint32_t)i;
		if (word->tag.table == id && word->tag.cell && !word->turns && !word->is_taken)
			pdf_words_add(&draft.words, word);
	}
	if (!draft.words.count)
		return;
	draft.box = pdf_box_of_words(draft.words.items, draft.words.count);
	if (draft_arrange(&draft, page) && is_plain_table(&draft))
		draft_accept(&draft, page, tables);
}

void pdf_find_tagged_tables(struct pdf_page *page, struct pdf_table **tables)
{
	int tried[TABLES_MAX];
	size_t count = 0;

	for (size_t i = 0; i < page->words.count && count < TABLES_MAX; i++) {
		int id = page->words.items[i].tag.table;
		size_t known = 0;

		while (known < count && tried[known] != id)
			known++;
		if (id && known == count)
			try_table(page, tried[count++] = id, tables);
	}
}
