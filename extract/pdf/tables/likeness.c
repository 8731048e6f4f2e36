/* What has columns and is no table: program listings, formulas, tables of contents. */
#include <math.h>

#include "extract/pdf/tables/draft.h"

/* In ems. */
#define ALIGNMENT_SLACK 0.6

static double share_with(const struct pdf_words *words, uint32_t look)
{
	size_t with = 0, all = 1;

	for (size_t i = 0; i < words->count; i++) {
		with += words->items[i].look & look ? words->items[i].text.len : 0;
		all += words->items[i].text.len;
	}
	return (double)with / (double)all;
}

static bool is_typewritten(const struct pdf_page *page)
{
	for (size_t i = 0; i < page->words.count; i++)
		if (page->words.items[i].starts_row &&
		    span_is_among(page->words.items[i].text, "> R> >>> $ # [1]"))
			return false;
	return share_with(&page->words, PDF_MONO) > 0.9;
}

/* On a typewritten page, columns of figures are a table all the same. */
bool draft_is_listing(const struct draft *draft, const struct pdf_page *page)
{
	size_t figures = 0, mono_lines = 0;

	FOR_EACH_LINE(line, draft) {
		uint32_t look = PDF_MONO;

		FOR_EACH_PHRASE(phrase, line) {
			figures += phrase->is_figure;
			look &= phrase->words->look;
		}
		mono_lines += look != 0;
	}
	if (draft->is_grid || mono_lines * 3 < draft->line_count * 2 ||
	    (draft->level.count > 2 && !(draft->words.items->look & PDF_MONO)))
		return false;
	return figures * 2 < draft->phrase_count || !is_typewritten(page);
}

bool draft_is_sparse(const struct draft *draft)
{
	size_t counts[DRAFT_COLUMNS_MAX] = { 0 }, lonely = 0;

	for (size_t i = 0; i < draft->phrase_count; i++)
		counts[draft->phrases[i].first]++;
	for (size_t i = 0; i < draft->columns; i++)
		lonely += counts[i] < 2;
	return lonely * 3 > draft->columns ||
	       draft->phrase_count * 5 < draft->rows * draft->columns * 2;
}

bool draft_is_formula(const struct draft *draft)
{
	size_t signs = 0;

	FOR_EACH_LINE(line, draft)
		FOR_EACH_PHRASE(phrase, line)
			signs += span_is_among(phrase->words->text, "= ≤ ≥ ≡ ≈ + := ::= → ⇒");
	return share_with(&draft->words, PDF_MATH) > 0.3 || signs * 2 >= draft->line_count;
}

bool draft_is_contents(const struct draft *draft)
{
	size_t rising = 0, entries = 0, dots = 0;
	int64_t last = 0;

	for (size_t i = 0; i < draft->words.count; i++) {
		const struct pdf_word *word = &draft->words.items[i];

		dots += span_find(word->text, "....") ? 8 : span_equals(word->text, ".");
	}
	FOR_EACH_LINE(line, draft) {
		const struct phrase *end = &line->phrases[line->count - 1];
		int64_t page;

		entries += line->count > 1;
		if (line->count > 1 && (!end[-1].is_figure || end->count > 1) &&
		    span_to_int(end->words[end->count - 1].text, &page) && page < 1900) {
			rising += page >= last;
			last = page;
		}
	}
	return (draft->columns <= 4 && rising >= 3 && rising * 10 >= entries * 9) ||
	       (dots >= 4 * entries && rising * 2 >= entries);
}

static bool are_aligned(const struct pdf_box *a, const struct pdf_box *b, double slack)
{
	return fabs(a->left - b->left) < slack || fabs(a->right - b->right) < slack ||
	       fabs(pdf_middle(a).x - pdf_middle(b).x) < slack;
}

double draft_share_in_line(const struct draft *draft)
{
	const struct phrase *above[DRAFT_COLUMNS_MAX] = { 0 };
	size_t aligned = 0, all = 0;

	FOR_EACH_LINE(line, draft)
		FOR_EACH_PHRASE(phrase, line) {
			const struct phrase *last = above[phrase->first];

			if (!phrase->last || (line->row < draft->header_rows &&
					      draft->rows > draft->header_rows + 1))
				continue;
			all += last || phrase->first != phrase->last ||
			       (phrase > line->phrases && phrase[-1].last == phrase->first);
			aligned += last && phrase->first == phrase->last &&
				   (are_aligned(&last->box, &phrase->box,
						ALIGNMENT_SLACK * draft->size) ||
				    (last->is_figure && phrase->is_figure));
			above[phrase->first] = phrase;
		}
	return all ? (double)aligned / (double)all : 1;
}
