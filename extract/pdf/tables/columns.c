/* The columns of a table: where rules part them, and where its text leaves a strip clear. */
#include <math.h>

#include "base/alloc.h"
#include "extract/pdf/page/rows.h"
#include "extract/pdf/page/rules.h"
#include "extract/pdf/tables/draft.h"

#define BINS 1024
/* Headings may span a strip that is clear in all other lines. */
#define SPANNING_SHARE 0.36
#define CUTS_MAX (DRAFT_COLUMNS_MAX + 1)

struct profile {
	size_t cover[BINS]; /* how much text lies over each strip */
	double left, bin_width;
};

static size_t bin_of(const struct profile *profile, double x)
{
	return (size_t)fmin(fmax((x - profile->left) / profile->bin_width, 0), BINS - 1);
}

/* A line of many phrases says more about columns than a heading does. */
static void measure(struct profile *profile, const struct draft *draft)
{
	struct pdf_box box = pdf_box_of_words(draft->words.items, draft->words.count);

	profile->left = box.left;
	profile->bin_width = MAX(pdf_width(&box) / BINS, 0.25);
	FOR_EACH_LINE(line, draft)
		FOR_EACH_PHRASE(phrase, line)
			for (size_t bin = bin_of(profile, phrase->box.left),
				    last = bin_of(profile, phrase->box.right);
			     bin <= last; bin++)
				profile->cover[bin] += line->count - 1;
}

/* The most text on one side of a valley, before another valley that is as deep. */
static size_t peak_beside(const struct profile *profile, size_t from, int step, size_t floor)
{
	size_t peak = 0;

	for (size_t bin = from; bin < BINS && profile->cover[bin] >= floor; bin += (size_t)step)
		peak = MAX(peak, profile->cover[bin]);
	return peak;
}

static void add_cut(struct draft *draft, struct cut cut)
{
	if (draft->columns <= CUTS_MAX)
		draft->cuts[draft->columns++ - 1] = cut;
}

static int compare_cuts(const void *a, const void *b)
{
	const struct cut *first = a, *second = b;

	return (first->from > second->from) - (first->from < second->from);
}

static void cut_at_rules(struct draft *draft, const struct pdf_box *text)
{
	FOR_EACH_ITEM(rule, &draft->upright) {
		struct cut *last = draft->columns > 1 ? &draft->cuts[draft->columns - 2] : NULL;

		if (rule->at <= text->left + 1 || rule->at >= text->right - 1 ||
		    rule->to - rule->from < 0.8 * draft->size)
			continue;
		if (last && rule->at - last->from < PDF_RULE_SLACK + 1)
			last->to = rule->at;
		else
			add_cut(draft, (struct cut){ rule->at, rule->at, true });
	}
	draft->is_grid = draft->columns > 1;
}

/* Between two rules, a clear strip is a cut only if figures stand beside it in most lines. */
static bool parts_ruled_column(const struct draft *draft, struct cut cut)
{
	size_t paired = 0, occupied = 0;
	double left = -HUGE_VAL, right = HUGE_VAL;

	for (const struct cut *rule = draft->cuts; rule < draft->cuts + draft->columns - 1;
	     rule++) {
		if (rule->is_ruled && rule->to < cut.from - 1)
			left = MAX(left, rule->to);
		else if (rule->is_ruled && rule->from > cut.to + 1)
			right = MIN(right, rule->from);
		else if (rule->is_ruled)
			return false;
	}
	FOR_EACH_LINE(line, draft) {
		bool has_before = false, has_after = false, has_figure = false;

		FOR_EACH_PHRASE(phrase, line) {
			double x = pdf_middle(&phrase->box).x;

			has_before |= x > left && x < cut.from;
			has_figure |= x > cut.to && x < right && !has_after && phrase->is_figure;
			has_after |= x > cut.to && x < right;
		}
		paired += has_before && has_figure;
		occupied += has_after;
	}
	return paired >= 2 && paired * 2 >= occupied;
}

static void cut_at_valleys(struct draft *draft)
{
	struct profile profile = { 0 };
	const size_t *cover = profile.cover;

	measure(&profile, draft);
	for (size_t start = 1, end; start < BINS; start = end) {
		for (end = start + 1; end < BINS && cover[end] == cover[start];)
			end++;
		if (end == BINS || cover[start - 1] < cover[start] || cover[end] < cover[start])
			continue;

		size_t peak = MIN(peak_beside(&profile, start - 1, -1, cover[start] + 1),
				  peak_beside(&profile, end, 1, cover[start]));
		struct cut cut = { profile.left + (double)start * profile.bin_width,
				   profile.left + (double)end * profile.bin_width };

		if (peak && (double)cover[start] <= SPANNING_SHARE * (double)peak &&
		    (!draft->is_grid || parts_ruled_column(draft, cut)))
			add_cut(draft, cut);
	}
}

/* A phrase may reach into a clear strip. It spans two columns only if it crosses all of one. */
static void place(const struct draft *draft, struct phrase *phrase)
{
	double middle = pdf_middle(&phrase->box).x;
	size_t by_middle = 0;

	phrase->first = phrase->last = 0;
	for (const struct cut *cut = draft->cuts; cut < draft->cuts + draft->columns - 1; cut++) {
		double slack = cut->is_ruled ? PDF_RULE_SLACK : 0.5;

		phrase->first += phrase->box.left >= cut->from - slack;
		phrase->last += phrase->box.right > cut->to + slack;
		by_middle += middle > (cut->from + cut->to) / 2;
	}
	/* Text that is too long for its cell runs on over the rule. */
	if (phrase->last < phrase->first ||
	    (phrase->last == phrase->first + 1 && draft->cuts[phrase->first].is_ruled &&
	     pdf_rule_between(&draft->upright, draft->cuts[phrase->first].from,
			      draft->cuts[phrase->first].to, pdf_middle(&phrase->box).y)))
		phrase->first = phrase->last = by_middle;
}

/* Where a phrase across a cut is two that stand close, the index of the second's first word. */
static size_t find_split(const struct draft *draft, const struct draft_line *line,
			 const struct phrase *phrase)
{
	const struct cut *cut = &draft->cuts[phrase->first];
	bool is_crowded = (line->count + phrase->last - phrase->first) * 2 > draft->columns &&
			  line->count > 1;

	for (size_t i = 1; i < phrase->count && phrase->first < phrase->last && !cut->is_ruled;
	     i++) {
		const struct pdf_word *word = &phrase->words[i];
		double gap = pdf_gap_before(word), size = pdf_height(&word->box);

		if (word[-1].box.right > cut->to + size / 4 ||
		    word->box.left < cut->from - size / 4 || !pdf_is_spaced(word))
			continue;
		if (gap > 0.45 * size || (is_crowded && word_is_figure(word) &&
					  (word_is_figure(word - 1) || i + 1 == phrase->count ||
					   word_is_figure(word + 1))))
			return i;
	}
	return 0;
}

static void place_phrases(struct draft *draft)
{
	struct phrase *placed = xcalloc(draft->words.count, sizeof(*placed));
	size_t count = 0;

	FOR_EACH_LINE(line, draft) {
		size_t start = count;

		FOR_EACH_PHRASE(phrase, line) {
			struct phrase rest = *phrase;
			size_t split;

			place(draft, &rest);
			while (!draft->is_tagged && (split = find_split(draft, line, &rest))) {
				placed[count] = phrase_of(rest.words, split);
				placed[count].first = placed[count].last = rest.first;
				count++;
				rest = phrase_of(rest.words + split, rest.count - split);
				place(draft, &rest);
			}
			placed[count++] = rest;
		}
		line->phrases = placed + start;
		line->count = count - start;
	}
	free(draft->phrases);
	draft->phrases = placed;
	draft->phrase_count = count;
}

/* A column with no text of its own is none. Nor are two that no line has both of: one holds a
 * heading that is aligned unlike its figures. */
static size_t find_needless_cut(const struct draft *draft)
{
	bool is_used[CUTS_MAX + 1] = { 0 }, parts_line[CUTS_MAX + 1] = { 0 };

	FOR_EACH_LINE(line, draft)
		FOR_EACH_PHRASE(phrase, line) {
			is_used[phrase->first] |= phrase->first == phrase->last;
			if (phrase > line->phrases && phrase[-1].last + 1 == phrase->first)
				parts_line[phrase[-1].last] = true;
		}
	for (size_t i = 0; i + 1 < draft->columns; i++)
		if (!is_used[i] || (!is_used[i + 1] && i + 2 == draft->columns) ||
		    (!parts_line[i] && !draft->cuts[i].is_ruled))
			return i;
	return SIZE_MAX;
}

static void remove_cut(struct draft *draft, size_t index)
{
	draft->columns--;
	memmove(&draft->cuts[index], &draft->cuts[index + 1],
		(draft->columns - 1 - index) * sizeof(*draft->cuts));
	for (struct phrase *phrase = draft->phrases; phrase < draft->phrases + draft->phrase_count;
	     phrase++) {
		phrase->first -= phrase->first > index;
		phrase->last -= phrase->last > index;
	}
}

void draft_find_columns(struct draft *draft)
{
	struct pdf_box text = pdf_box_of_words(draft->words.items, draft->words.count);

	draft->cuts = xcalloc(CUTS_MAX, sizeof(*draft->cuts));
	draft->columns = 1;
	cut_at_rules(draft, &text);
	cut_at_valleys(draft);
	if (draft->columns > DRAFT_COLUMNS_MAX)
		return;
	sort_array(draft->cuts, draft->columns - 1, sizeof(*draft->cuts), compare_cuts);
	place_phrases(draft);
	for (size_t index; (index = find_needless_cut(draft)) != SIZE_MAX;)
		remove_cut(draft, index);
	draft->places = xcalloc(draft->columns, sizeof(*draft->places));
	for (size_t i = 0; i < draft->columns; i++)
		draft->places[i] = (struct pdf_box){ HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL };
	for (const struct phrase *phrase = draft->phrases;
	     phrase < draft->phrases + draft->phrase_count; phrase++)
		if (phrase->first == phrase->last)
			draft->places[phrase->first] =
				pdf_box_around(draft->places[phrase->first], phrase->box);
}
