/* Cuts rows of words into phrases, and tells figures from text. */
#include <math.h>
#include <unicode/uchar.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/pdf/page/markers.h"
#include "extract/pdf/page/rows.h"
#include "extract/pdf/page/rules.h"
#include "extract/pdf/tables/draft.h"

/* In ems. A space between thousands is narrower than the first. */
#define FIGURE_GAP 0.42
#define PHRASE_GAP 0.72
#define MONO_PHRASE_GAP 0.9
#define JUSTIFIED_GAP 1.4
#define MARKER_GAP 2.5

#define DRAWN_RULE_MIN_BYTES 8

bool word_is_figure(const struct pdf_word *word)
{
	size_t digits = 0, letters = 0;

	for (struct span rest = word->text; rest.len;) {
		uint32_t c = utf8_next(&rest);

		digits += ascii_is_digit((int)c);
		letters += c < 0x80 ? ascii_is_alpha((int)c) : u_isalpha((UChar32)c);
	}
	return digits > letters && letters <= 2;
}

static bool word_is_leader(const struct pdf_word *word)
{
	return span_starts(word->text, "....") ? span_ends(word->text, "....")
					       : span_starts(word->text, "……");
}

bool words_start_caption(const struct pdf_word *words, size_t count)
{
	AUTO(pdf_text) struct pdf_text text = { 0 };

	pdf_text_add_words(&text, words, MIN(count, 4));
	return pdf_is_caption(pdf_text_span(&text));
}

bool phrase_starts_in_lower_case(const struct phrase *phrase)
{
	return u_islower((UChar32)pdf_first_character(phrase->words->text));
}

bool line_has_figures(const struct draft_line *line)
{
	FOR_EACH_PHRASE(phrase, line)
		if (phrase->is_figure && phrase->first)
			return true;
	return false;
}

bool line_is_bold(const struct draft_line *line)
{
	FOR_EACH_PHRASE(phrase, line)
		if (!(phrase->words->look & PDF_BOLD))
			return false;
	return true;
}

static double ems_before(const struct pdf_word *word)
{
	return pdf_gap_before(word) / MIN(pdf_height(&word->box), pdf_height(&word[-1].box));
}

double phrase_gap_of(const struct pdf_word *row, size_t count)
{
	double narrowest = HUGE_VAL;

	/* Justified text has wide spaces, but all of one width. */
	for (size_t i = 1; i < count; i++)
		if (pdf_is_spaced(&row[i]))
			narrowest = MIN(narrowest, ems_before(&row[i]));
	return narrowest > JUSTIFIED_GAP / 1.4 ? PHRASE_GAP : MAX(1.4 * narrowest, PHRASE_GAP);
}

static bool is_parted(const struct pdf_word *word, bool follows_first, double least_gap)
{
	double gap = ems_before(word);

	if (gap < FIGURE_GAP || (span_equals(word->text, ".") &&
				 (gap < JUSTIFIED_GAP || span_equals(word[-1].text, "."))))
		return false;
	if (follows_first && word_is_figure(word) && span_is_among(word[-1].text, "$ € £ ¥ ( $("))
		return false;
	if (follows_first && pdf_is_bullet(word[-1].text) && !word_is_figure(word) &&
	    gap < MARKER_GAP)
		return false;
	if (word_is_figure(word) && word_is_figure(word - 1) && !span_ends(word[-1].text, ",") &&
	    !span_ends(word[-1].text, ";"))
		return true;
	return gap > (word->look & word[-1].look & PDF_MONO ? MONO_PHRASE_GAP : least_gap);
}

size_t phrase_length(const struct pdf_word *words, size_t count, double least_gap)
{
	size_t length = 1;

	while (length < count && !word_is_leader(&words[length - 1]) &&
	       !is_parted(&words[length], length == 1, least_gap))
		length++;
	return length;
}

size_t count_phrases(const struct pdf_word *row, size_t count)
{
	double least_gap = phrase_gap_of(row, count);
	size_t phrases = 0;

	for (size_t at = 0; at < count; phrases++)
		at += phrase_length(row + at, count - at, least_gap);
	return phrases;
}

/* A sign for a missing value counts too. */
bool words_are_figure(const struct pdf_word *words, size_t count)
{
	size_t figures = 0, others = 0;

	for (size_t i = 0; i < count; i++) {
		if (words[i].look & PDF_SCRIPT)
			continue;
		if (word_is_figure(&words[i]))
			figures++;
		else
			others += words[i].text.len > 3 ? 2 : ascii_is_alpha(words[i].text.data[0]);
	}
	return figures ? others < 2
		       : count == 1 && span_is_among_nocase(words->text,
							    "- – — -- † ‡ # * .. … n/a na n.a.");
}

struct phrase phrase_of(const struct pdf_word *words, size_t count)
{
	return (struct phrase){ words, count, pdf_box_of_words(words, count),
				.is_figure = words_are_figure(words, count) };
}

static size_t length_up_to_rule(const struct draft *draft, const struct pdf_word *words,
				size_t count)
{
	size_t length = 1;

	while (length < count && words[length].turns == words->turns &&
	       !pdf_rule_between(
		       &draft->upright,
		       MAX(words[length - 1].box.right - 2, words[length - 1].box.left + 1),
		       words[length].box.left + 1, pdf_middle(&words[length].box).y))
		length++;
	return length;
}

static size_t length_of_cell(const struct pdf_word *words, size_t count)
{
	size_t length = 1;

	while (length < count && words[length].tag.cell == words->tag.cell)
		length++;
	return length;
}

static void add_phrase(struct draft *draft, struct draft_line *line, const struct pdf_word *words,
		       size_t count)
{
	/* Dots only lead the eye to the next column. */
	while (count > 1 &&
	       (word_is_leader(&words[count - 1]) ||
		(span_equals(words[count - 1].text, ".") && pdf_is_spaced(&words[count - 1]))))
		count--;
	if (word_is_leader(words) && count == 1 && line->count)
		return;
	draft->phrases[draft->phrase_count++] = phrase_of(words, count);
	line->count++;
}

/* A typewriter's rule. */
static bool is_drawn_rule(const struct pdf_word *row, size_t count)
{
	size_t bytes = 0;

	for (const struct pdf_word *word = row; word < row + count; bytes += word++->text.len)
		for (size_t i = 0; i < word->text.len; i++)
			if (word->text.len < 3 || !strchr("-_=+", word->text.data[i]))
				return false;
	return bytes >= DRAWN_RULE_MIN_BYTES * MIN(count, 2);
}

/* How many words the turned line has that starts at `words`. */
static size_t turned_line_length(const struct pdf_word *words, size_t count, double size)
{
	size_t length = 1;

	for (; length < count && words[length].turns == words->turns; length++) {
		const struct pdf_box *last = &words[length - 1].box, *box = &words[length].box;

		if (fabs(box->left - last->left) >= size / 2 ||
		    MAX(box->top - last->bottom, last->top - box->bottom) >= size)
			break;
	}
	return length;
}

/* The words of a turned heading are squeezed side by side, at the foot of their cell. */
static void stand_upright(struct pdf_word *words, size_t count, double size)
{
	for (size_t at = 0, length; at < count; at += length) {
		length = words[at].turns ? turned_line_length(words + at, count - at, size) : 1;

		struct pdf_box box = pdf_box_of_words(words + at, length);
		double width = pdf_width(&box) / (double)length;

		for (size_t i = 0; words[at].turns && i < length; i++) {
			double left = box.left + width * (double)i;

			words[at + i].box =
				(struct pdf_box){ left, box.bottom - size,
						  left + MAX(width - size / 4, 0), box.bottom };
		}
	}
}

void draft_cut_phrases(struct draft *draft)
{
	struct pdf_word *words = draft->words.items;
	size_t count = draft->words.count;

	stand_upright(words, count, draft->size);
	pdf_sort_into_rows(words, count);
	draft->phrases = xcalloc(count, sizeof(*draft->phrases));
	draft->lines = xcalloc(count, sizeof(*draft->lines));
	for (size_t at = 0, end; at < count; at = end) {
		size_t length = pdf_row_length(words + at, count - at);
		struct draft_line line = { draft->phrases + draft->phrase_count,
					   .box = pdf_box_of_words(words + at, length) };
		double least_gap = phrase_gap_of(words + at, length);

		end = at + length;
		if (is_drawn_rule(words + at, length)) {
			pdf_rules_add(&draft->level,
				      (struct pdf_rule){ pdf_middle(&line.box).y, line.box.left,
							 line.box.right });
			continue;
		}
		for (; at < end; at += length) {
			length = draft->is_tagged
					 ? length_of_cell(words + at, end - at)
					 : length_up_to_rule(
						   draft, words + at,
						   phrase_length(words + at, end - at, least_gap));
			add_phrase(draft, &line, words + at, length);
		}
		draft->lines[draft->line_count++] = line;
	}
	pdf_rules_sort(&draft->level);
}
