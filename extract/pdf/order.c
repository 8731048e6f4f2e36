#include "extract/pdf/order.h"

#include <math.h>

#include "base/alloc.h"

#define BINS 512
#define NESTING_MAX 8

/* In multiples of the height of a word. */
#define GUTTER_MIN 0.8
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

static double middle(const struct pdf_word *word)
{
	return (word->box.top + word->box.bottom) / 2;
}

static int compare_downwards(const void *a, const void *b)
{
	return (middle(a) > middle(b)) - (middle(a) < middle(b));
}

static int compare_rightwards(const void *a, const void *b)
{
	const struct pdf_word *first = a, *second = b;

	return (first->box.left > second->box.left) - (first->box.left < second->box.left);
}

/* Measured against the tallest word so far, so that a superscript stays with its line. */
static size_t row_length(const struct pdf_word *words, size_t count)
{
	const struct pdf_word *tallest = words;
	size_t length = 1;

	for (; length < count; length++) {
		const struct pdf_word *word = &words[length];
		double height = pdf_height(&word->box), tallest_height = pdf_height(&tallest->box);

		if (middle(word) - middle(tallest) >
		    0.55 * MIN(MAX(height, tallest_height), 1.5 * MIN(height, tallest_height)))
			break;
		tallest = height > tallest_height ? word : tallest;
	}
	return length;
}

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
		words[i].starts_line = false;
	}
	region.bin_width = MAX(right - region.left, 1) / BINS;
	sort_array(words, count, sizeof(*words), compare_downwards);
	for (size_t at = 0, length; at < count; at += length) {
		length = row_length(words + at, count - at);
		sort_array(words + at, length, sizeof(*words), compare_rightwards);
		words[at].starts_line = true;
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

/* Cells of a table are short, and the spaces of justified text line up for two rows at most. */
static bool parts_prose(const struct region *region, const struct row *rows, struct gutter gutter)
{
	double widths[2] = { 0 }, lines[2] = { 0 }, inner[2] = { -HUGE_VAL, HUGE_VAL };

	for (const struct row *row = rows; row < rows + gutter.rows; row++) {
		size_t split = 0;

		while (split < row->count && row->words[split].box.left < gutter.x)
			split++;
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

/* A running header or footer belongs to neither column. */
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

		at += MAX(gutter.rows, 1);
		if (gutter.rows == 0)
			continue;

		size_t all = (size_t)(region.rows[at - 1].words - first) +
			     region.rows[at - 1].count,
		       left = 0;

		sort_array(first, all, sizeof(*first), compare_rightwards);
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
