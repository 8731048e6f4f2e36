#include "extract/pdf/order.h"

#include <math.h>
#include <unicode/uchar.h>

#include "base/alloc.h"
#include "extract/pdf/page/rows.h"
#include "extract/pdf/page/text.h"

#define BINS 512
#define NESTING_MAX 8

/* In multiples of the height of a word. */
#define GUTTER_MIN 0.5 /* LaTeX leaves one, and lets hyphens and stops hang into it */
#define SPACE_MAX 1.6
#define COLUMN_MIN 7.0
#define MARGIN_GAP 1.5

struct row {
	struct pdf_word *words; /* from left to right */
	size_t count;
	uint16_t clear[BINS]; /* how many rows, from this one down, leave each strip empty */
};

struct region {
	struct row *rows;
	size_t count, capacity;
	double left, bin_width, size;
};

struct gutter {
	double x;
	size_t rows;
};

static size_t bin_of(const struct region *region, double x)
{
	return (size_t)fmin(fmax((x - region->left) / region->bin_width, 0), BINS - 1);
}

static void measure_clearance(struct region *region)
{
	double reach = GUTTER_MIN * region->size / 2;

	for (struct row *row = region->rows + region->count; row-- != region->rows;) {
		bool is_last = row == region->rows + region->count - 1;

		for (size_t bin = 0; bin < BINS; bin++)
			row->clear[bin] =
				is_last ? 1 : (uint16_t)MIN(row[1].clear[bin] + 1, UINT16_MAX);
		for (const struct pdf_word *word = row->words; word < row->words + row->count;
		     word++)
			for (size_t bin = bin_of(region, word->box.left - reach);
			     bin <= bin_of(region, word->box.right + reach); bin++)
				row->clear[bin] = 0;
	}
}

static struct region region_of(struct pdf_word *words, size_t count)
{
	struct region region = { .left = HUGE_VAL };
	double right = -HUGE_VAL;

	for (size_t i = 0; i < count; i++) {
		region.left = MIN(region.left, words[i].box.left);
		right = MAX(right, words[i].box.right);
		region.size += pdf_height(&words[i].box) / (double)count;
	}
	region.bin_width = MAX(right - region.left, 1) / BINS;
	pdf_sort_into_rows(words, count);
	for (size_t at = 0, length; at < count; at += length) {
		length = pdf_row_length(words + at, count - at);
		region.rows =
			xgrow(region.rows, &region.capacity, region.count, sizeof(*region.rows));
		region.rows[region.count++] = (struct row){ words + at, length };
	}
	measure_clearance(&region);
	return region;
}

/* The width of the unbroken text that starts at one word and goes left (-1) or right (1). */
static double phrase_width(const struct row *row, size_t start, int direction, double size)
{
	size_t first = start, last = start;

	while (direction < 0 && first > 0 &&
	       row->words[first].box.left - row->words[first - 1].box.right < SPACE_MAX * size)
		first--;
	while (direction > 0 && last + 1 < row->count &&
	       row->words[last + 1].box.left - row->words[last].box.right < SPACE_MAX * size)
		last++;
	return row->words[last].box.right - row->words[first].box.left;
}

static size_t count_before(const struct row *row, double x)
{
	size_t count = 0;

	while (count < row->count && row->words[count].box.left < x)
		count++;
	return count;
}

static bool starts_with_capital(const struct pdf_word *word)
{
	return !word->table && u_isupper((UChar32)pdf_first_character(word->text));
}

/*
 * In a table of sentences, each that starts on the left has another start beside it, and one side
 * waits while the other wraps. Columns of prose take no notice of each other.
 */
static bool parts_sentences(const struct region *region, const struct row *rows,
			    struct gutter gutter)
{
	size_t paired = 0, unpaired = 0, waits = 0, waiting = 0;
	double left = HUGE_VAL;

	for (const struct row *row = rows; row < rows + gutter.rows; row++) {
		size_t split = count_before(row, gutter.x);
		bool has_both = split && split < row->count;

		if (has_both && starts_with_capital(row->words) &&
		    starts_with_capital(&row->words[split])) {
			if (paired++ && fabs(row->words[split].box.left - left) > region->size / 4)
				return false;
			left = row->words[split].box.left;
			waits += TAKE(waiting) > 0;
		} else {
			unpaired += split && starts_with_capital(row->words);
			waiting += !has_both && !starts_with_capital(row->words);
		}
	}
	return paired >= 3 && unpaired * 5 <= paired && paired * 4 >= gutter.rows &&
	       (waits ||
		(paired == gutter.rows && rows->words[0].look & rows->words[rows->count - 1].look &
						  ~rows[1].words->look & PDF_BOLD));
}

/* Cells of a table are short, and the spaces of justified text line up for two rows at most. */
static bool parts_prose(const struct region *region, const struct row *rows, struct gutter gutter)
{
	double widths[2] = { 0 }, lines[2] = { 0 }, inner[2] = { -HUGE_VAL, HUGE_VAL };

	for (const struct row *row = rows; row < rows + gutter.rows; row++) {
		size_t split = count_before(row, gutter.x);

		if (split > 0) {
			widths[0] += phrase_width(row, split - 1, -1, region->size);
			inner[0] = MAX(inner[0], row->words[split - 1].box.right);
			lines[0]++;
		}
		if (split < row->count) {
			widths[1] += phrase_width(row, split, 1, region->size);
			inner[1] = MIN(inner[1], row->words[split].box.left);
			lines[1]++;
		}
	}
	return MIN(lines[0], lines[1]) >= (inner[1] - inner[0] > 2 * region->size ? 2 : 4) &&
	       MIN(widths[0] / lines[0], widths[1] / lines[1]) >= COLUMN_MIN * region->size;
}

/* The longest that starts at this row, and stays within `rows_left`; 0 rows if there is none. */
static struct gutter find_gutter(const struct region *region, const struct row *row,
				 size_t rows_left)
{
	double margin = COLUMN_MIN * region->size;
	size_t end = bin_of(region, region->left + BINS * region->bin_width - margin);
	struct gutter best = { 0 };

	for (size_t bin = MAX(bin_of(region, region->left + margin), 1); bin < end; bin++) {
		struct gutter gutter = { region->left + ((double)bin + 0.5) * region->bin_width,
					 MIN(row->clear[bin], rows_left) };

		if (gutter.rows > MAX(best.rows, 1) && row->clear[bin] != row->clear[bin - 1] &&
		    parts_prose(region, row, gutter))
			best = gutter;
	}
	return best;
}

/* A header or footer that was kept belongs to neither column. */
static bool stand_apart(const struct region *region, const struct row *upper)
{
	return upper[1].words->box.top - upper->words->box.bottom > MARGIN_GAP * region->size;
}

static void order(struct pdf_word *words, size_t count, int nesting)
{
	struct region region = region_of(words, count);
	size_t at = 0, end = nesting < NESTING_MAX ? region.count : 0;

	if (nesting == 0 && end > 3) {
		at += stand_apart(&region, &region.rows[0]);
		end -= stand_apart(&region, &region.rows[end - 2]);
	}
	while (at < end) {
		struct gutter gutter = find_gutter(&region, &region.rows[at], end - at);
		struct pdf_word *first = region.rows[at].words;
		bool is_tabular = parts_sentences(&region, &region.rows[at], gutter);

		at += MAX(gutter.rows, 1);
		if (gutter.rows == 0)
			continue;

		size_t all = (size_t)(region.rows[at - 1].words - first) +
			     region.rows[at - 1].count,
		       left = 0;

		for (size_t i = 0; i < all; i++)
			first[i].is_tabular = is_tabular;
		if (is_tabular)
			continue;
		pdf_sort_rightwards(first, all);
		while (first[left].box.left < gutter.x)
			left++;
		order(first, left, nesting + 1);
		order(first + left, all - left, nesting + 1);
	}
	free(region.rows);
}

void pdf_order(struct pdf_word *words, size_t count)
{
	if (count)
		order(words, count, 0);
}
