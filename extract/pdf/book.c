#include "extract/pdf/book.h"

#include "base/alloc.h"
#include "extract/pdf/order.h"
#include "extract/pdf/tables/find.h"

void pdf_book_release(struct pdf_book *book)
{
	FOR_EACH(page, book->waiting)
		pdf_page_release(page);
	for (size_t i = 0; i < book->count; i++)
		pdf_margins_release(&book->margins[i]);
	pdf_outline_release(&book->outline);
	pdf_lines_release(&book->lines);
	pdf_tables_free(book->tables);
	free(book->margins);
	free(book->wanted);
}

/* Returns how many there are. Their order among themselves stays. */
static size_t move_upright_words_first(struct pdf_words *words)
{
	AUTO(pdf_words) struct pdf_words others = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < words->count; i++)
		if (words->items[i].turns)
			pdf_words_add(&others, &words->items[i]);
		else
			words->items[count++] = words->items[i];
	for (size_t i = 0; i < others.count; i++)
		words->items[count + i] = others.items[i];
	return count;
}

/* Makes lines of the upright words, and takes them off the page. */
static void read_upright_words(struct pdf_book *book, struct pdf_page *page)
{
	struct pdf_words *words = &page->words;

	/* A table's header may recur on each page too. */
	pdf_find_grids(page, &book->tables);
	pdf_find_tagged_tables(page, &book->tables);
	for (size_t i = 0; i < words->count; i++)
		words->items[i].is_taken |= words->items[i].is_running;
	pdf_find_tables_between_rules(page, &book->tables);
	pdf_words_sweep(words);

	size_t count = move_upright_words_first(words);

	pdf_order(words->items, count);
	pdf_find_unruled_tables(page, count, &book->tables);
	pdf_lines_add(&book->lines, page->number, words->items, count);
	for (size_t i = 0; i < count; i++)
		words->items[i].is_taken = true;
	pdf_words_sweep(words);
}

/* How many turns bring most of the text upright. -1 if only slanted text is left. */
static int find_usual_turns(const struct pdf_words *words)
{
	size_t bytes[PDF_SLANTED + 1] = { 0 };
	int usual = 0;

	for (size_t i = 0; i < words->count; i++)
		bytes[words->items[i].turns] += words->items[i].text.len;
	for (int turns = 1; turns < PDF_SLANTED; turns++)
		usual = bytes[turns] > bytes[usual] ? turns : usual;
	return bytes[usual] ? usual : -1;
}

static void finish_page(struct pdf_book *book)
{
	struct pdf_page *page = &book->waiting[book->finished % LENGTH(book->waiting)];
	size_t body_end = SIZE_MAX;

	pdf_mark_running(page, book->margins, book->count, book->finished++);
	for (int turns; (turns = find_usual_turns(&page->words)) >= 0;) {
		while (turns-- > 0)
			pdf_page_turn(page);
		read_upright_words(book, page);
		body_end = MIN(body_end, book->lines.count);
	}
	for (size_t i = 0; i < page->words.count; i++)
		page->words.items[i].starts_row = true;
	pdf_lines_add(&book->lines, page->number, page->words.items, page->words.count);
	for (size_t i = body_end; i < book->lines.count; i++)
		book->lines.items[i].is_aside = true;
	pdf_page_release(page);
}

void pdf_book_add(struct pdf_book *book, struct pdf_page *page, bool is_wanted)
{
	if (is_wanted) {
		book->wanted = xgrow(book->wanted, &book->wanted_capacity, book->wanted_count,
				     sizeof(*book->wanted));
		book->wanted[book->wanted_count++] =
			(struct pdf_page_note){ page->number, page->is_recognised };
	}
	book->margins = xgrow(book->margins, &book->capacity, book->count, sizeof(*book->margins));
	book->margins[book->count] = pdf_margins_of(page);
	book->waiting[book->count++ % LENGTH(book->waiting)] = TAKE(*page);
	if (book->count - book->finished == LENGTH(book->waiting))
		finish_page(book);
}

void pdf_book_write(struct pdf_book *book, const struct strlist *urls, const struct uri *base,
		    struct buf *markdown)
{
	struct pdf_context context = { .urls = urls, .base = base };

	while (book->finished < book->count)
		finish_page(book);
	pdf_layout(&book->lines, book->wanted, book->wanted_count, &book->outline, &context,
		   markdown);
	strset_release(&context.compounds);
}
