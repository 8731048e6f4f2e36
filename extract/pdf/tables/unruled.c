/* Tables that only their alignment shows. */
#include <math.h>
#include <unicode/uchar.h>

#include "base/alloc.h"
#include "extract/pdf/page/markers.h"
#include "extract/pdf/page/rows.h"
#include "extract/pdf/tables/draft.h"
#include "extract/pdf/tables/find.h"

/* In ems. */
#define ROW_STEP_MAX 3.1
#define TIGHT_STEP 1.5
#define PROSE_WIDTH 14

#define LABEL_LINES_MAX 3
#define WRAPPED_LINES_MAX 8
#define HEADING_LINES_MAX 3

struct row {
	size_t first, count, phrases;
	struct pdf_box box;
	double stub_right; /* where its first phrase ends */
};

struct search {
	struct pdf_page *page;
	struct row *rows;
	size_t count;
};

static const struct pdf_word *words_of(const struct search *search, const struct row *row)
{
	return search->page->words.items + row->first;
}

static void find_rows(struct search *search, size_t count)
{
	const struct pdf_word *words = search->page->words.items;

	for (size_t at = 0, length; at < count; at += length) {
		struct row *row = &search->rows[search->count++];

		length = pdf_row_length(words + at, count - at);
		*row = (struct row){ at, length, count_phrases(words + at, length),
				     pdf_box_of_words(words + at, length) };
		row->stub_right =
			words[at +
			      phrase_length(words + at, length, phrase_gap_of(words + at, length)) -
			      1]
				.box.right;
		for (size_t i = 0; i < length; i++)
			row->phrases = words[at + i].table ? 0 : row->phrases;
	}
}

static bool follows(const struct search *search, const struct row *row, double most_ems)
{
	double size = pdf_height(&words_of(search, row)->box),
	       above = pdf_height(&words_of(search, row - 1)->box);
	double step = row->box.bottom - row[-1].box.bottom;

	return row->phrases && row[-1].phrases && step > 0 && step < most_ems * MAX(size, above) &&
	       fabs(size - above) < 0.3 * size;
}

static bool is_caption(const struct search *search, const struct row *row)
{
	return row->phrases < 3 && words_start_caption(words_of(search, row), row->count);
}

/* The end of the rows that may be one table with the one at `first`. */
static size_t find_end(const struct search *search, size_t first)
{
	struct pdf_box box = search->rows[first].box;
	size_t end = first + 1, labels = 0, wrapped = 0;

	for (size_t at = end; at < search->count; at++) {
		const struct row *row = &search->rows[at];
		double size = pdf_height(&words_of(search, row)->box);
		bool is_label = row->box.left < box.left + 2.5 * size;

		if (!follows(search, row, ROW_STEP_MAX) || is_caption(search, row) ||
		    (is_label && row->stub_right - box.left > 0.7 * pdf_width(&box) &&
		     row->stub_right - row->box.left > PROSE_WIDTH * size))
			break;
		if (row->phrases > 1 || (!is_label && end < at &&
					 words_are_figure(words_of(search, row), row->count))) {
			labels = wrapped = 0;
			box = pdf_box_around(box, row->box);
			end = at + 1;
		} else if (is_label ? ++labels > LABEL_LINES_MAX : ++wrapped > WRAPPED_LINES_MAX) {
			break;
		} else if (end == at && follows(search, row, TIGHT_STEP) &&
			   (!is_label ||
			    u_islower((UChar32)pdf_first_character(words_of(search, row)->text)))) {
			end = at + 1;
		}
	}
	return end;
}

/* A heading over several columns stands clear of the first. */
static size_t find_start(const struct search *search, size_t floor, size_t first, size_t end)
{
	double stub_right = search->rows[end - 1].stub_right;
	size_t start = first;

	for (size_t i = first; i < end; i++)
		if (search->rows[i].phrases > 1)
			stub_right = MIN(stub_right, search->rows[i].stub_right);
	while (start > floor && first - start < HEADING_LINES_MAX &&
	       follows(search, &search->rows[start], TIGHT_STEP) &&
	       search->rows[start - 1].box.left > stub_right &&
	       !is_caption(search, &search->rows[start - 1]) && search->rows[start - 1].count <= 5)
		start--;
	return start;
}

/* Two columns of text are mostly a list of terms, or of numbered items. */
static bool has_enough_columns(const struct draft *draft, size_t full_lines)
{
	size_t figures = 0, markers = 0, with_three = 0;

	FOR_EACH_LINE(line, draft) {
		const struct phrase *start = line->phrases;

		figures +=
			line->count > 1 && start[line->count - 1].is_figure &&
			(draft->columns > 2 || start[line->count - 1].words->text.data[0] != '(');
		markers +=
			line->count > 1 && start->count == 1 && pdf_is_marker(start->words->text);
		with_three += line->count > 2;
	}
	if (draft->words.items->is_tabular)
		return true;
	if (draft->columns == 2 || (draft->columns == 3 && markers * 2 > full_lines))
		return full_lines >= 4 && (figures + 1) * 10 >= full_lines * 9 &&
		       (draft->columns == 3 || markers < 2);
	return with_three * 2 >= full_lines ||
	       (figures + 1 >= full_lines && draft->lines->count > 2);
}

static bool is_table(const struct draft *draft, const struct pdf_page *page)
{
	size_t full_lines = 0;

	FOR_EACH_LINE(line, draft)
		full_lines += line->count > 1;
	return full_lines >= 3 && draft->rows >= 3 && has_enough_columns(draft, full_lines) &&
	       !draft_is_sparse(draft) && draft_share_in_line(draft) >= 0.75 &&
	       !count_art_in(page, &draft->box) && !draft_is_listing(draft, page) &&
	       !draft_is_formula(draft) && !draft_is_contents(draft);
}

static bool try_rows(const struct search *search, size_t first, size_t end,
		     struct pdf_table **tables)
{
	AUTO(draft) struct draft draft = { 0 };
	struct pdf_word *words = search->page->words.items;
	size_t start = search->rows[first].first,
	       stop = search->rows[end - 1].first + search->rows[end - 1].count;

	for (size_t i = start; i < stop; i++)
		pdf_words_add(&draft.words, &words[i]);
	draft.box = pdf_box_of_words(words + start, stop - start);

	struct pdf_table *table =
		draft_arrange(&draft, search->page) && is_table(&draft, search->page)
			? draft_to_table(&draft, tables)
			: NULL;

	if (!table)
		return false;
	/* The words have their order by now, and hold the table's place themselves. */
	for (size_t i = start; i < stop; i++)
		words[i].table = table;
	return true;
}

void pdf_find_unruled_tables(struct pdf_page *page, size_t count, struct pdf_table **tables)
{
	AUTO_FREE struct row *rows = xcalloc(count + 1, sizeof(*rows));
	struct search search = { page, rows };

	find_rows(&search, count);
	for (size_t at = 0, floor = 0, end; at < search.count; at = end) {
		end = rows[at].phrases > 1 && !is_caption(&search, &rows[at])
			      ? find_end(&search, at)
			      : at + 1;
		if (end - at >= 3 &&
		    try_rows(&search, find_start(&search, floor, at, end), end, tables))
			floor = end;
	}
}
