#include "extract/pdf/margins.h"

#include <math.h>

#include "extract/pdf/page/rows.h"
#include "extract/pdf/tables/draft.h"

/* Shares of the page's height. LaTeX leaves wide margins. */
#define MARGIN 0.2
#define OUTER_MARGIN 0.13
/* Of its width. */
#define SIDE_MARGIN 0.115

/* In ems. */
#define BODY_GAP 0.75
#define TABLE_GAP 1.5
#define PLACE_SLACK 0.4

#define ROW_MAX_WORDS 40
#define TABLE_ROWS 5
#define DIGITS_MAX 6
#define LINE_NUMBERS_MIN 15

static double usual_size(const struct pdf_word *words, size_t count)
{
	double sum = 0, bytes = 0;

	for (size_t i = 0; i < count; i++) {
		sum += pdf_height(&words[i].box) * (double)words[i].text.len;
		bytes += (double)words[i].text.len;
	}
	return sum / bytes;
}

static size_t row_before(const struct pdf_word *words, size_t end)
{
	size_t first = end - 1;

	while (first && !words[first].starts_row)
		first--;
	return first;
}

/* A table's header recurs on each page too, a little way over rows that are cut as it is. */
static bool heads_table(const struct pdf_word *row, size_t count, const struct pdf_word *end)
{
	const struct pdf_word *next = row + count;
	size_t phrases = count_phrases(row, count), length;

	if (phrases < (row->look & PDF_BOLD ? 2 : 3) || next == end ||
	    next->box.top - row->box.bottom > TABLE_GAP * pdf_height(&row->box))
		return false;
	for (int i = 0; i < TABLE_ROWS && next < end; i++, next += length)
		if (count_phrases(next, length = pdf_row_length(next, (size_t)(end - next))) >=
		    MAX(phrases - 1, 2))
			return true;
	return false;
}

/* Adds the rows at one end of the page, as far as the last that a gap parts from the rest. */
static void add_rows(struct pdf_margins *margins, const struct pdf_page *page, size_t *first,
		     size_t *end, bool from_top)
{
	const struct pdf_word *words = page->words.items;
	double size = usual_size(words + *first, *end - *first), inner_edge = 0;
	size_t found = margins->count, low = *first, high = *end;

	for (size_t i = 0; i <= PDF_MARGIN_ROWS && low < high; i++) {
		size_t start = from_top ? low : row_before(words, high);
		size_t count = pdf_row_length(words + start, high - start);
		struct pdf_box box = pdf_box_of_words(words + start, count);
		double outer = from_top ? box.top - page->box.top : page->box.bottom - box.bottom;
		double depth = (outer + pdf_height(&box) / 2) / pdf_height(&page->box);

		if (i && outer - inner_edge > BODY_GAP * size) {
			margins->count = found;
			*first = low;
			*end = high;
		}
		if (i == PDF_MARGIN_ROWS || depth > MARGIN || count > ROW_MAX_WORDS ||
		    (from_top && heads_table(words + start, count, words + high)))
			break;
		inner_edge = outer + pdf_height(&box);
		margins->rows[found++] =
			(struct pdf_margin_row){ start,
						 count,
						 outer * (from_top ? 1 : -1),
						 pdf_height(&box),
						 NULL,
						 depth < OUTER_MARGIN || (!i && !from_top),
						 usual_size(words + start, count) > 1.25 * size,
						 from_top };
		low += from_top ? count : 0;
		high -= from_top ? 0 : count;
	}
}

struct pdf_margins pdf_margins_of(const struct pdf_page *page)
{
	struct pdf_margins margins = { .page = page->number };
	size_t first = 0, end = 0;

	while (end < page->words.count && !page->words.items[end].turns)
		end++;
	if (end) {
		add_rows(&margins, page, &first, &end, true);
		add_rows(&margins, page, &first, &end, false);
	}
	for (struct pdf_margin_row *row = margins.rows; row < margins.rows + margins.count; row++) {
		AUTO(pdf_text) struct pdf_text text = { 0 };

		pdf_text_add_words(&text, page->words.items + row->first, row->count);
		row->text = buf_detach(&text.bytes);
	}
	return margins;
}

void pdf_margins_release(struct pdf_margins *margins)
{
	while (margins->count)
		free(margins->rows[--margins->count].text);
}

/* Takes the digits that a text starts with. -1 if there are none. */
static int64_t take_number(struct span *text)
{
	size_t digits = 0;
	int64_t number;

	while (digits < MIN(text->len, DIGITS_MAX) && ascii_is_digit(text->data[digits]))
		digits++;
	if (!span_to_int(span_first(*text, digits), &number))
		return -1;
	*text = span_after(*text, digits);
	return number;
}

/* Any other number that differs is a value, such as a total at the foot of each page. */
static bool differ_by_page_number(struct span a, struct span b, int pages_apart)
{
	while (a.len && b.len) {
		int64_t in_a = take_number(&a), in_b = take_number(&b);

		if (in_a != in_b && (in_a < 0 || in_b < 0 || in_b - in_a != pages_apart))
			return false;
		if (in_a >= 0)
			continue;
		if (a.data[0] != b.data[0])
			return false;
		a = span_after(a, 1);
		b = span_after(b, 1);
	}
	return a.len == b.len;
}

/* The number that stands alone at one end of a text, or -1. */
static int64_t number_at_end(const char *text, bool at_start)
{
	const char *space = strrchr(text, ' ');
	struct span rest = span_of(at_start || !space ? text : space + 1);
	int64_t number = take_number(&rest);

	return !rest.len || rest.data[0] == ' ' ? number : -1;
}

/* A header may name its section, and change with it. Its page number then gives it away. */
static bool count_pages_alike(const char *a, const char *b, int pages_apart)
{
	for (int ends = 0; ends < 4; ends++) {
		int64_t in_a = number_at_end(a, ends & 1), in_b = number_at_end(b, ends & 2);

		if (in_a >= 0 && in_b >= 0 && in_b - in_a == pages_apart)
			return true;
	}
	return false;
}

static bool is_page_number(struct span text)
{
	size_t numbers = 0;
	bool counts_on = false;

	for (struct span word; (word = span_cut(&text, ' ')).len || text.len;) {
		struct span rest = word;

		if (!word.len || span_is_among_nocase(word, "- – — | page p. seite página pagina"))
			continue;
		if (numbers == 1 && span_is_among_nocase(word, "of / von de sur di van")) {
			counts_on = true;
			continue;
		}
		rest = span_after(rest, rest.data[0] == '-' && span_ends(rest, "-"));
		if ((take_number(&rest) < 0 || word.len > 5 ||
		     (rest.len && !span_equals(rest, "-"))) &&
		    !span_is_among(word, "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi"))
			return false;
		numbers++;
	}
	return numbers == 1U + counts_on;
}

static bool is_marked_so(const struct pdf_word *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!words[i].tag.is_artifact)
			return false;
	return true;
}

/* Large type is a title the first time. Slides may each have the same. */
static bool repeats_title(const struct pdf_margin_row *row, const struct pdf_margins *all,
			  size_t index)
{
	for (size_t i = index - MIN(index, 2); i < index; i++)
		for (size_t j = 0; j < all[i].count; j++)
			if (strcmp(all[i].rows[j].text, row->text) == 0 &&
			    fabs(all[i].rows[j].y - row->y) < 1)
				return true;
	return false;
}

static bool recurs(const struct pdf_margin_row *row, const struct pdf_margins *all, size_t count,
		   size_t index, size_t needed)
{
	size_t others = 0, same = 0, numbered = 0;

	for (size_t i = index - MIN(index, PDF_MARGIN_REACH);
	     i < MIN(count, index + PDF_MARGIN_REACH + 1); i++) {
		int apart = all[i].page - all[index].page;

		others += i != index;
		for (const struct pdf_margin_row *other = all[i].rows;
		     i != index && other < all[i].rows + all[i].count; other++) {
			if (fabs(other->y - row->y) > PLACE_SLACK * row->size ||
			    fabs(other->size - row->size) > PLACE_SLACK * row->size)
				continue;
			same += differ_by_page_number(span_of(row->text), span_of(other->text),
						      apart);
			numbered += count_pages_alike(row->text, other->text, apart);
		}
	}
	/* Left and right pages may differ, so a short document has few that are alike. */
	return same >= (others <= 2 || (others <= 4 && row->is_outermost) ? 1 : needed) ||
	       (numbered >= MAX(MIN(others, 3), 2) && row->is_outermost);
}

/* A manuscript counts its lines in the margin, where nothing else stands. */
static void mark_line_numbers(struct pdf_page *page)
{
	struct pdf_word *words = page->words.items;
	double edge = page->box.left + SIDE_MARGIN * pdf_width(&page->box), right = -HUGE_VAL,
	       text_left = HUGE_VAL;
	int64_t count = 0, last = 0, number;

	FOR_EACH_ITEM(word, &page->words) {
		if (word->turns || word->is_running)
			continue;
		if (word->box.right > edge || !span_to_int(word->text, &number)) {
			text_left = MIN(text_left, word->box.left);
			continue;
		}
		if (count++ && number != last + 1)
			return;
		last = number;
		right = MAX(right, word->box.right);
	}
	for (size_t i = 0; count >= LINE_NUMBERS_MIN && right < text_left && i < page->words.count;
	     i++)
		words[i].is_running |= !words[i].turns && words[i].box.right <= right;
}

void pdf_mark_running(struct pdf_page *page, const struct pdf_margins *all, size_t count,
		      size_t index)
{
	const struct pdf_margins *own = &all[index];

	for (const struct pdf_margin_row *row = own->rows; row < own->rows + own->count; row++) {
		struct pdf_word *words = page->words.items + row->first;
		bool is_running = row->is_outermost && is_page_number(span_of(row->text));

		if (row->is_large || words->tag.heading)
			is_running |= pdf_width(&page->box) < pdf_height(&page->box) &&
				      repeats_title(row, all, index);
		else
			is_running |= recurs(row, all, count, index,
					     is_marked_so(words, row->count) ? 1 : 2);

		/* What lies further in than a line of the body is of the body. */
		if (row > own->rows && row->is_at_top == row[-1].is_at_top)
			is_running &= page->words.items[row[-1].first].is_running;
		for (size_t i = 0; i < row->count; i++)
			words[i].is_running = is_running;
	}
	mark_line_numbers(page);
}
