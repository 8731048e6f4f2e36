#include "extract/pdf/tables/bands.h"

#include <math.h>
#include <unicode/uchar.h>

#include "extract/pdf/page/rows.h"
#include "extract/pdf/page/rules.h"
#include "extract/pdf/tables/draft.h"

/* In points. */
#define END_SLACK 8
#define THIN 9
#define HEADER_HEIGHT 15
#define LOOK_AHEAD 400

/* In ems. */
#define PROSE_WIDTH 11
#define BLANK_MAX 3.5
#define ROW_GAP_MAX 1.2
#define WRAP_GAP 0.5

/* Between two rows of cells: what has wrapped, and the label of a group. */
#define SHORT_LINES_MAX 4

/* False if a word runs over one of the box's sides, or a table has been found in it. */
static bool gather(struct pdf_words *words, const struct pdf_page *page, const struct pdf_box *box)
{
	bool is_clear = true;

	FOR_EACH_ITEM(word, &page->words) {
		double y = pdf_middle(&word->box).y;

		if (word->is_taken || word->turns || y < box->top || y > box->bottom ||
		    word->box.right < box->left || word->box.left > box->right)
			continue;
		is_clear &= !word->table && word->box.left > box->left - END_SLACK &&
			    word->box.right < box->right + END_SLACK;
		pdf_words_add(words, word);
	}
	pdf_sort_into_rows(words->items, words->count);
	return is_clear;
}

static bool carries_on_prose(const struct pdf_word *row, size_t count)
{
	struct pdf_box first =
		pdf_box_of_words(row, phrase_length(row, count, phrase_gap_of(row, count)));
	UChar32 start = (UChar32)pdf_first_character(row->text);

	return pdf_width(&first) > PROSE_WIDTH * pdf_height(&row->box) && u_isalpha(start) &&
	       !u_isupper(start);
}

enum band band_kind(const struct pdf_page *page, struct pdf_box box)
{
	AUTO(pdf_words) struct pdf_words words = { 0 };
	size_t rows = 0, with_cells = 0, with_figures = 0, flowing = 0, wide = 0;
	double reached = box.top;

	if (!gather(&words, page, &box))
		return BAND_OTHER;
	if (!words.count)
		return box.bottom - box.top < THIN ? BAND_THIN : BAND_OTHER;
	for (size_t at = 0, length; at < words.count; at += length, rows++) {
		const struct pdf_word *row = words.items + at;
		struct pdf_box place =
			pdf_box_of_words(row, length = pdf_row_length(row, words.count - at));
		bool has_cells = count_phrases(row, length) > 1;

		if ((words_start_caption(row, length) && count_phrases(row, length) < 3) ||
		    place.top - reached > BLANK_MAX * pdf_height(&place))
			return BAND_OTHER;
		reached = place.bottom;
		with_cells += has_cells;
		with_figures +=
			word_is_figure(&row[length - 1]) &&
			(length == 1 || pdf_gap_before(&row[length - 1]) > pdf_height(&row->box));
		wide += !has_cells && pdf_width(&place) > 0.8 * pdf_width(&box);
		flowing += carries_on_prose(row, length) &&
			   row->box.left < box.left + pdf_width(&box) / 8 &&
			   !word_is_figure(&row[length - 1]);
	}
	if (box.bottom - reached > BLANK_MAX * pdf_height(&words.items->box) ||
	    (wide > 1 && wide * 8 > rows) ||
	    (flowing > 3 && flowing * 3 > rows && with_figures * 5 < rows))
		return BAND_OTHER;
	if (with_cells)
		return BAND_CELLS;
	return rows <= 2 && pdf_height(&box) <
				       (1.4 * (double)rows + 1.3) * pdf_height(&words.items->box)
		       ? BAND_LABEL
		       : BAND_OTHER;
}

const struct pdf_rule *band_next_rule(const struct pdf_page *page, const struct pdf_box *box,
				      int direction)
{
	const struct pdf_rules *level = &page->level;
	size_t at = direction > 0 ? pdf_rules_from(level, box->bottom + 0.1)
				  : pdf_rules_from(level, box->top - 0.1) - 1;

	for (; at < level->count; at += (size_t)direction)
		if (fabs(level->items[at].from - box->left) < END_SLACK &&
		    fabs(level->items[at].to - box->right) < END_SLACK)
			return &level->items[at];
	return NULL;
}

/* Whether the row's phrases stand under or over the words inside the table. */
static bool lines_up(const struct pdf_word *row, size_t count, const struct pdf_words *inside)
{
	double least_gap = phrase_gap_of(row, count);
	size_t phrases = 0, aligned = 0;

	for (size_t at = 0, length; at < count; at += length, phrases++) {
		struct pdf_box box = pdf_box_of_words(
			row + at, length = phrase_length(row + at, count - at, least_gap));
		bool is_aligned = false;

		for (size_t i = 0; i < inside->count && !is_aligned; i++)
			is_aligned = inside->items[i].box.left < box.right &&
				     inside->items[i].box.right > box.left;
		aligned += is_aligned;
	}
	return aligned >= 2 && aligned + 1 >= phrases;
}

/* Two phrases of text side by side may be anything. */
static bool is_row_of_cells(const struct pdf_word *row, size_t count,
			    const struct pdf_words *inside, int direction)
{
	return lines_up(row, count, inside) &&
	       (count_phrases(row, count) > 2 || word_is_figure(&row[count - 1]) ||
		(direction < 0 && row[count - 1].look & PDF_BOLD));
}

void band_take_rows(const struct pdf_page *page, struct pdf_box *box, int direction)
{
	AUTO(pdf_words) struct pdf_words words = { 0 }, inside = { 0 };
	struct pdf_box beyond = *box;
	double *edge = direction > 0 ? &box->bottom : &box->top, reached = *edge;
	size_t short_lines = 0;

	beyond.top = direction > 0 ? box->bottom : box->top - LOOK_AHEAD;
	beyond.bottom = direction > 0 ? page->box.bottom : box->top;
	gather(&inside, page, box);
	gather(&words, page, &beyond);
	for (size_t done = 0, length; done < words.count; done += length) {
		size_t first = direction > 0 ? done : words.count - done - 1;

		while (!words.items[first].starts_row)
			first--;

		const struct pdf_word *row = words.items + first;
		struct pdf_box place =
			pdf_box_of_words(row, length = pdf_row_length(row, words.count - first));
		double gap = (direction > 0 ? place.top - reached : reached - place.bottom) /
			     pdf_height(&place);

		if (gap > ROW_GAP_MAX || place.left < box->left - END_SLACK ||
		    place.right > box->right + END_SLACK || row->table || row->is_running ||
		    words_start_caption(row, length))
			return;

		bool follows_row = reached == *edge && done;

		reached = direction > 0 ? place.bottom : place.top;
		if (is_row_of_cells(row, length, &inside, direction) ||
		    (short_lines && words_are_figure(row, length)))
			short_lines = 0;
		else if (direction < 0 || pdf_width(&place) > 0.6 * pdf_width(box) ||
			 ++short_lines > SHORT_LINES_MAX)
			return;
		if (!short_lines || (follows_row && gap < WRAP_GAP &&
				     u_islower((UChar32)pdf_first_character(row->text))))
			*edge = reached;
	}
}

static bool leaves_clear(const struct pdf_word *row, size_t count, double x)
{
	double least_gap = phrase_gap_of(row, count);

	for (size_t at = 0, length; at < count; at += length) {
		length = phrase_length(row + at, count - at, least_gap);
		if (row[at].table || (row[at].box.left < x && row[at + length - 1].box.right > x))
			return false;
	}
	return true;
}

struct pdf_box band_under_header(const struct pdf_page *page, const struct pdf_rule *rule)
{
	AUTO(pdf_words) struct pdf_words header = { 0 }, body = { 0 };
	struct pdf_box none = { rule->from, rule->at, rule->to, rule->at }, box = none;

	if (!gather(&header, page,
		    &(struct pdf_box){ box.left, box.top - HEADER_HEIGHT, box.right, box.top }) ||
	    header.count < 2 || pdf_row_length(header.items, header.count) < header.count ||
	    count_phrases(header.items, header.count) != 2)
		return none;

	size_t second = phrase_length(header.items, header.count,
				      phrase_gap_of(header.items, header.count));
	double size = pdf_height(&header.items->box), reached = box.bottom;

	gather(&body, page, &(struct pdf_box){ box.left, box.top, box.right, page->box.bottom });
	for (size_t at = 0, length; at < body.count; at += length) {
		const struct pdf_word *row = body.items + at;
		struct pdf_box place =
			pdf_box_of_words(row, length = pdf_row_length(row, body.count - at));

		if (place.top - reached > ROW_GAP_MAX * size ||
		    place.right > box.right + END_SLACK ||
		    !leaves_clear(row, length, header.items[second].box.left - size / 3))
			break;
		reached = place.bottom;
		if (place.right > header.items[second].box.left)
			box.bottom = reached;
	}
	if (band_kind(page, box) != BAND_CELLS)
		return none;
	box.top = header.items->box.top;
	return box;
}
