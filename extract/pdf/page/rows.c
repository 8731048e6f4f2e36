#include "extract/pdf/page/rows.h"

#include <math.h>

#include "base/utf8.h"
#include "extract/pdf/page/rules.h"

/* In ems. */
#define SCRIPT_GAP 0.35
#define RISE_MIN 0.17
#define WHOLE_RISE_MIN 0.28
#define RISE_MAX 0.65
#define TOUCHING 0.1
#define SINK_MIN 0.08
#define SHADOW_SHIFT 0.15
#define SPACING_MAX 0.55
#define OVERHANG_MAX 0.7

#define SCRIPT_SCALE_MIN 0.35
#define SCRIPT_SCALE_MAX 0.92
#define WHOLE_SCRIPT_MAX_BYTES 3
#define SPACED_LETTERS_MIN 4
#define INITIAL_SCALE 1.9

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

/* Most pages are drawn in order, and most rows have been sorted before. */
static void sort_words(struct pdf_word *words, size_t count,
		       int (*compare)(const void *, const void *))
{
	size_t sorted = 1;

	while (sorted < count && compare(&words[sorted - 1], &words[sorted]) <= 0)
		sorted++;
	if (sorted < count)
		sort_array(words, count, sizeof(*words), compare);
}

void pdf_sort_rightwards(struct pdf_word *words, size_t count)
{
	sort_words(words, count, compare_rightwards);
}

/* Measured against the tallest word so far, so that small type stays with its line. */
static size_t count_level_words(const struct pdf_word *words, size_t count)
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

void pdf_sort_into_rows(struct pdf_word *words, size_t count)
{
	sort_words(words, count, compare_downwards);
	for (size_t at = 0, length; at < count; at += length) {
		length = count_level_words(words + at, count - at);
		pdf_sort_rightwards(words + at, length);
		for (size_t i = 0; i < length; i++)
			words[at + i].starts_row = i == 0;
	}
}

size_t pdf_row_length(const struct pdf_word *words, size_t count)
{
	size_t length = 1;

	while (length < count && !words[length].starts_row)
		length++;
	return length;
}

struct pdf_box pdf_box_of_words(const struct pdf_word *words, size_t count)
{
	struct pdf_box box = words->box;

	for (size_t i = 1; i < count; i++)
		box = pdf_box_around(box, words[i].box);
	return box;
}

/* A bullet, a sign of a formula or a letter of a logo may sit anywhere. */
static bool may_be_script(const struct pdf_word *word, const struct pdf_word *base)
{
	return !(word->look & PDF_SCRIPT) && word->font && !word->is_unpainted &&
	       !span_is_among(word->text, "• ▪ ● ■ ◦ ○ _") && base->font;
}

/* Some raise a figure and leave it at its size. */
static bool is_raised_whole(const struct pdf_word *word, const struct pdf_word *base, double rise)
{
	double size = pdf_height(&base->box);

	return rise > WHOLE_RISE_MIN && pdf_height(&word->box) < size + 0.1 &&
	       word->text.len <= WHOLE_SCRIPT_MAX_BYTES &&
	       word->box.left - base->box.right < TOUCHING * size;
}

static bool make_script(struct pdf_word *word, const struct pdf_word *base, bool follows)
{
	double size = pdf_height(&base->box), scale = pdf_height(&word->box) / size;
	double rise = (pdf_baseline(base) - pdf_baseline(word)) / size;
	bool is_smaller = scale > SCRIPT_SCALE_MIN && scale < SCRIPT_SCALE_MAX;

	if (!may_be_script(word, base) || fabs(rise) > RISE_MAX)
		return false;
	if ((rise > RISE_MIN && is_smaller) || (follows && is_raised_whole(word, base, rise)))
		word->look |= PDF_RAISED;
	else if (rise < -SINK_MIN && is_smaller && follows)
		word->look |= PDF_LOWERED;
	else
		return false;
	word->box.top = base->box.top;
	word->box.bottom = base->box.bottom;
	return true;
}

void pdf_find_script(struct pdf_word *before, struct pdf_word *after)
{
	double gap = after->box.left - before->box.right;
	double size = MAX(pdf_height(&before->box), pdf_height(&after->box));

	/* A power and an index may stand one over the other. */
	if (gap > SCRIPT_GAP * size || after->box.left < before->box.left - TOUCHING * size ||
	    before->box.bottom == after->box.bottom)
		return;
	if (!make_script(after, before, true) && before->text.len < 8)
		make_script(before, after, false);
}

static bool is_shadow(const struct pdf_word *word, const struct pdf_word *other)
{
	double slack = SHADOW_SHIFT * pdf_height(&word->box);

	return fabs(word->box.left - other->box.left) < MIN(slack, pdf_width(&word->box) / 2) &&
	       fabs(word->box.top - other->box.top) < slack && span_same(word->text, other->text);
}

static bool is_letter(const struct pdf_word *word)
{
	return word->text.len == 1 ? ascii_is_alpha(word->text.data[0])
				   : word->text.len == 2 && (word->text.data[0] & 0x80);
}

/* Letters that are set wide are each a word so far. Their own words are further apart. */
static void close_spaced_letters(struct pdf_word *row, size_t count)
{
	for (size_t at = 0, end; at < count; at = end) {
		double least = SPACING_MAX * pdf_height(&row[at].box);
		size_t unspaced = 0;

		for (end = at + 1;
		     end < count && is_letter(&row[end - 1]) && is_letter(&row[end]) &&
		     row[end].look == row[at].look && row[end].font == row[at].font &&
		     !(row[at].look & (PDF_MATH | PDF_MONO | PDF_ITALIC));
		     end++) {
			least = MIN(least, pdf_gap_before(&row[end]));
			unspaced += !row[end - 1].space_follows;
		}
		for (size_t i = at + 1; i < end && unspaced + 1 >= SPACED_LETTERS_MIN; i++)
			if (!row[i - 1].space_follows &&
			    least < SPACING_MAX * pdf_height(&row[at].box) &&
			    pdf_gap_before(&row[i]) < least + 0.15 * pdf_height(&row[i].box))
				row[i - 1].box.right = row[i].box.left;
	}
}

/* Whether the rule lies between these heights above the word's line, in ems. */
static bool passes(const struct pdf_rule *rule, const struct pdf_word *word, double low,
		   double high)
{
	double height = (pdf_baseline(word) - rule->at) / pdf_height(&word->box);
	double shared = MIN(rule->to, word->box.right) - MAX(rule->from, word->box.left);

	return height >= low && height <= high && shared > pdf_width(&word->box) / 2;
}

/* Such a rule starts and ends with the words that it marks, and has no wide gap under it. */
static bool marks_text(const struct pdf_rule *rule, const struct pdf_word *row, size_t count,
		       double low, double high)
{
	double reached = rule->from, size = 0;

	for (const struct pdf_word *word = row; word < row + count; word++) {
		if (!passes(rule, word, low, high))
			continue;
		if (word->box.left - reached > (size ? 2 : OVERHANG_MAX) * pdf_height(&word->box))
			return false;
		size = pdf_height(&word->box);
		reached = word->box.right;
	}
	return rule->to - reached < OVERHANG_MAX * size;
}

static void take_marks(struct pdf_rules *level, struct pdf_word *row, size_t count)
{
	const double strike_low = 0.15, strike_high = 0.45, underline_low = -0.22;
	struct pdf_box box = pdf_box_of_words(row, count);

	for (size_t i = pdf_rules_from(level, box.top);
	     i < level->count && level->items[i].at < box.bottom + 1; i++) {
		struct pdf_rule *rule = &level->items[i];
		bool strikes = marks_text(rule, row, count, strike_low, strike_high);

		for (size_t j = 0; strikes && j < count; j++)
			row[j].look |=
				passes(rule, &row[j], strike_low, strike_high) ? PDF_STRUCK : 0;
		if (strikes || marks_text(rule, row, count, underline_low, 0.02))
			rule->to = rule->from;
	}
}

/* A large first letter stands beside several lines, and belongs to the top one. */
static void place_initial(struct pdf_word *initial, const struct pdf_word *next)
{
	double size = pdf_height(&next->box), gap = next->box.left - initial->box.right;

	if (utf8_count(initial->text) > 1 || ascii_is_digit(initial->text.data[0]) ||
	    (initial->look & PDF_MATH) || pdf_height(&initial->box) < INITIAL_SCALE * size ||
	    fabs(gap) > size || next->box.top < initial->box.top - size ||
	    next->box.bottom > pdf_baseline(initial) - size / 2)
		return;
	initial->box = (struct pdf_box){ initial->box.left, next->box.top, next->box.left,
					 next->box.bottom };
	initial->look = next->look;
}

static int compare_turns(const void *a, const void *b)
{
	const struct pdf_word *first = a, *second = b;

	return first->turns - second->turns
		       ?: (first->sequence > second->sequence) -
				  (first->sequence < second->sequence);
}

void pdf_settle_rows(struct pdf_page *page)
{
	struct pdf_word *words = page->words.items;
	size_t count = 0, kept = 0;

	sort_words(words, page->words.count, compare_turns);
	for (; count < page->words.count && !words[count].turns; count++)
		if (count)
			place_initial(&words[count - 1], &words[count]);
	pdf_sort_into_rows(words, count);
	for (size_t at = 0, length; at < count; at += length) {
		struct pdf_word *row = words + at;

		length = pdf_row_length(row, count - at);
		for (size_t i = 1; i < length; i++) {
			row[i].is_taken = is_shadow(&row[i], &row[i - 1]);
			if (pdf_gap_before(&row[i]) > -SINK_MIN * pdf_height(&row[i].box))
				pdf_find_script(&row[i - 1], &row[i]);
		}
		close_spaced_letters(row, length);
		take_marks(&page->level, row, length);
	}
	pdf_words_sweep(&page->words);
	for (size_t i = 0; i < page->level.count; i++)
		if (page->level.items[i].to > page->level.items[i].from)
			page->level.items[kept++] = page->level.items[i];
	page->level.count = kept;
}
