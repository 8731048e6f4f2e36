/* The rows of a table. Rules may part them; else each line starts one, unless its cells wrapped. */
#include <math.h>

#include "extract/pdf/page/fonts.h"
#include "extract/pdf/page/rules.h"
#include "extract/pdf/tables/draft.h"

#define HEADER_MAX_LINES 9
#define UNRULED_HEADER_MAX_LINES 4
#define BAND_SHARE 0.75

/* In ems. */
#define OVERLAP_STEP 0.8
#define LOOSE_EXTRA 0.22
#define BLANK_STEP 1.85

/* The row that is being gathered. */
struct record {
	const struct phrase *last[DRAFT_COLUMNS_MAX]; /* in each column */
	bool has_figure[DRAFT_COLUMNS_MAX];	      /* as its first phrase there */
	bool has_values;			      /* beyond the first column */
};

struct spacing {
	double tight;	/* from line to line within a cell */
	bool is_spaced; /* rows stand further apart than that */
};

static double step_to(const struct draft_line *line)
{
	return pdf_middle(&line->box).y - pdf_middle(&line[-1].box).y;
}

static void find_rules(struct draft *draft)
{
	double width = draft->places[draft->columns - 1].right - draft->places[0].left;

	for (struct draft_line *line = draft->lines + 1; line < draft->lines + draft->line_count;
	     line++) {
		double covered = 0;

		for (size_t i = pdf_rules_from(&draft->level, pdf_middle(&line[-1].box).y);
		     i < draft->level.count && draft->level.items[i].at < pdf_middle(&line->box).y;
		     i++) {
			line->is_under_rule = true;
			covered =
				MAX(covered, draft->level.items[i].to - draft->level.items[i].from);
			line->starts_band |= covered >= BAND_SHARE * width &&
					     draft->level.items[i].from < draft->places[0].right;
		}
	}
}

static bool is_year(const struct phrase *phrase)
{
	struct span text = phrase->words->text;

	return text.len >= 4 && (span_starts(text, "19") || span_starts(text, "20")) &&
	       ascii_is_digit(text.data[2]) && ascii_is_digit(text.data[3]);
}

static bool holds_data(const struct draft_line *line)
{
	size_t figures = 0;

	FOR_EACH_PHRASE(phrase, line)
		figures += phrase->first && phrase->is_figure && !is_year(phrase);
	return line->phrases->first == 0 && figures && figures * 2 >= line->count - 1;
}

/* The lines over the first rule, or 0 if there is none or rows of data are among them. */
static size_t count_lines_over_rule(const struct draft_line *lines, size_t most)
{
	size_t count = 1, data_lines = 0;
	bool has_plain_figure = false, has_plain_label = false;

	for (; count < most && !lines[count].starts_band; count++) {
		const struct draft_line *line = &lines[count];

		data_lines += holds_data(line);
		if (line_is_bold(lines) && !line_is_bold(line)) {
			has_plain_figure |=
				line_has_figures(line) && !is_year(&line->phrases[line->count - 1]);
			has_plain_label |=
				!line->phrases->first && !(line->phrases->words->look & PDF_BOLD);
		}
	}
	return count < most && data_lines < 2 && !(has_plain_figure && has_plain_label) ? count : 0;
}

static size_t count_header_lines(const struct draft *draft)
{
	const struct draft_line *lines = draft->lines;
	size_t most = MIN(draft->line_count, HEADER_MAX_LINES + 1), data = 0, bold = 0;
	size_t ruled = count_lines_over_rule(lines, most);

	if (ruled)
		return ruled;
	while (data < most && !holds_data(&lines[data]))
		data++;
	while (bold < most && line_is_bold(&lines[bold]) &&
	       (!bold || lines[bold].count > 1 || lines[bold].phrases->first))
		bold++;
	if (bold && bold < most && (bold <= data || bold == 1))
		return bold;
	/* A line with only a label heads the rows under it. */
	while (data > 1 && data < most && lines[data - 1].count == 1 &&
	       !lines[data - 1].phrases->first)
		data--;
	if (data <= UNRULED_HEADER_MAX_LINES && data < most)
		return data;
	for (data = 1;
	     data < MIN(most, UNRULED_HEADER_MAX_LINES) && lines[data - 1].phrases->first;)
		data++;
	return data;
}

static bool lies_over_several(const struct phrase *upper, const struct draft_line *line)
{
	size_t count = 0;

	FOR_EACH_PHRASE(phrase, line)
		count += phrase->first >= upper->first && phrase->last <= upper->last;
	return count > 1;
}

/* A header has a row for each level of headings, however many lines they wrap to. */
static void number_header(struct draft *draft, size_t count)
{
	for (size_t i = 1, start = 0; i < count; i++) {
		struct draft_line *line = &draft->lines[i];
		bool is_new = line->is_under_rule;

		for (size_t above = start; above < i; above++)
			FOR_EACH_PHRASE(phrase, &draft->lines[above])
				is_new |= phrase->last > phrase->first &&
					  lies_over_several(phrase, line);
		line->row = line[-1].row + is_new;
		start = is_new ? i : start;
	}
	draft->header_rows = count ? draft->lines[count - 1].row + 1 : 0;
}

static struct spacing spacing_of(const struct draft *draft, size_t first, size_t end)
{
	struct spacing spacing = { HUGE_VAL };
	size_t loose = 0, full = 0;

	for (size_t i = first + 1; i < end; i++)
		if (step_to(&draft->lines[i]) > OVERLAP_STEP * draft->size)
			spacing.tight = MIN(spacing.tight, step_to(&draft->lines[i]));
	for (const struct draft_line *line = draft->lines + first + 1; line < draft->lines + end;
	     line++) {
		bool is_full =
			line->count > 1 && !line->phrases->first &&
			(!phrase_starts_in_lower_case(line->phrases) || line_has_figures(line));
		bool is_loose = step_to(line) > spacing.tight + LOOSE_EXTRA * draft->size;

		full += is_full && line[-1].count > 1;
		loose += is_full && line[-1].count > 1 && is_loose;
		full += is_loose && !is_full;
		loose += is_loose && !is_full;
	}
	spacing.is_spaced = loose && loose * 10 >= full * 7 && spacing.tight < 1.45 * draft->size;
	return spacing;
}

static bool ends_unfinished(const struct phrase *phrase)
{
	struct span last = phrase->words[phrase->count - 1].text;

	return (last.len > 1 && strchr("-,/", last.data[last.len - 1]) && !span_ends(last, "--")) ||
	       span_is_among(
		       last,
		       "and or of the for in to by with on from a an at per as than & und oder der et de des du y");
}

/* Its first word would not have fitted on the line above. */
static bool could_have_wrapped(const struct draft *draft, const struct phrase *above,
			       const struct phrase *phrase)
{
	double room = pdf_width(&draft->places[phrase->first]) - pdf_width(&above->box);
	bool is_unspaced = pdf_is_unspaced(pdf_first_character(phrase->words->text));

	return (above->count > 1 || is_unspaced || ends_unfinished(above)) &&
	       (is_unspaced ? draft->size : pdf_width(&phrase->words->box)) + 1.5 * draft->size >
		       room;
}

static bool reads_on(const struct draft *draft, const struct phrase *above,
		     const struct phrase *phrase)
{
	bool starts_softly =
		phrase_starts_in_lower_case(phrase) || phrase->words->text.data[0] == '(';

	return ends_unfinished(above) ||
	       (starts_softly &&
		(could_have_wrapped(draft, above, phrase) || !phrase_starts_in_lower_case(above)));
}

static bool repeats_figure(const struct record *record, const struct draft_line *line)
{
	FOR_EACH_PHRASE(phrase, line)
		if (phrase->is_figure && record->has_figure[phrase->first] &&
		    !ends_unfinished(record->last[phrase->first]))
			return true;
	return false;
}

static bool carries_on(const struct draft *draft, const struct record *record,
		       const struct draft_line *line, struct spacing spacing)
{
	const struct phrase *label = line->phrases->first ? NULL : line->phrases,
			    *above = record->last[0];
	double step = step_to(line);
	size_t shared = 0, flowing = 0, wrapped = 0;

	if (repeats_figure(record, line))
		return false;
	if (step < OVERLAP_STEP * draft->size)
		return true;
	if (step > BLANK_STEP * draft->size)
		return false;
	if (spacing.is_spaced)
		return step <= spacing.tight + LOOSE_EXTRA * draft->size;
	FOR_EACH_PHRASE(phrase, line) {
		const struct phrase *last = record->last[phrase->first];

		shared += last != NULL;
		flowing += last && reads_on(draft, last, phrase);
		wrapped += last && could_have_wrapped(draft, last, phrase);
	}
	if (!label)
		return !shared ? !record->has_values : flowing || wrapped == shared;
	if (!above)
		return !shared;
	if ((above->words->look ^ label->words->look) & PDF_BOLD)
		return false;
	if (reads_on(draft, above, label))
		return line->count == 1 || !record->has_values ||
		       (flowing * 2 > shared && wrapped == shared);
	/* A label's second line may hang. */
	return line->count == 1 && wrapped && label->box.left > above->box.left + draft->size / 3;
}

static void add_line(struct record *record, const struct draft_line *line)
{
	FOR_EACH_PHRASE(phrase, line) {
		record->has_figure[phrase->first] |=
			phrase->is_figure && !record->last[phrase->first];
		record->has_values |= phrase->first > 0;
	}
	FOR_EACH_PHRASE(phrase, line)
		record->last[phrase->first] = phrase;
}

/* Where most rows have rules, a band is one row unless several of its lines are plainly rows. */
static bool holds_several_rows(const struct draft *draft, size_t first, size_t end)
{
	size_t with_figures = 0, full = 0, fresh_starts = 0, labels = 0;

	for (const struct draft_line *line = draft->lines + first; line < draft->lines + end;
	     line++) {
		size_t figures = 0, capitals = 0;

		FOR_EACH_PHRASE(phrase, line) {
			figures += phrase->is_figure && phrase->first;
			capitals += !phrase_starts_in_lower_case(phrase);
		}
		with_figures +=
			figures > 1 || (line->count > 1 &&
					(line->phrases->is_figure ||
					 (figures && !phrase_starts_in_lower_case(line->phrases))));
		if (draft->is_grid)
			full += capitals >= MAX(draft->columns - 1, 2);
		else if (line->count >= MAX(draft->columns - 1, 2) && !line->phrases->first)
			full += line == draft->lines + first ||
				!could_have_wrapped(draft, line[-1].phrases, line->phrases);
		if (line > draft->lines + first && step_to(line) > BLANK_STEP * draft->size)
			fresh_starts += capitals > 1;
		labels += fresh_starts && !line->phrases->first;
	}
	return with_figures > 1 || labels || (full > 1U + draft->is_grid && full == end - first);
}

static void number_band(struct draft *draft, size_t first, size_t end, bool is_one_row)
{
	struct spacing spacing = spacing_of(draft, first, end);
	struct record record = { 0 };

	for (struct draft_line *line = draft->lines + first; line < draft->lines + end; line++) {
		bool is_new = line == draft->lines + first ||
			      !(is_one_row || carries_on(draft, &record, line, spacing));

		if (is_new)
			record = (struct record){ 0 };
		line->row = line == draft->lines ? 0 : line[-1].row + is_new;
		add_line(&record, line);
	}
}

static void number_by_tags(struct draft *draft)
{
	for (struct draft_line *line = draft->lines + 1; line < draft->lines + draft->line_count;
	     line++)
		line->row = line[-1].row + (line->phrases[line->count - 1].words->tag.row !=
					    line[-1].phrases[line[-1].count - 1].words->tag.row);
	draft->header_rows = 1;
}

void draft_find_rows(struct draft *draft)
{
	find_rules(draft);

	size_t header = count_header_lines(draft), bands = 0;

	number_header(draft, header);
	for (size_t i = header; i < draft->line_count; i++)
		bands += i == header || draft->lines[i].is_under_rule;
	for (size_t first = header, end; first < draft->line_count; first = end) {
		for (end = first + 1; end < draft->line_count && !draft->lines[end].is_under_rule;)
			end++;
		number_band(draft, first, end,
			    (bands > 2 || (draft->is_grid && bands == 2)) &&
				    !holds_several_rows(draft, first, end));
	}
	if (draft->is_tagged)
		number_by_tags(draft);
	draft->rows = draft->lines[draft->line_count - 1].row + 1;
}
