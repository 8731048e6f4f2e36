#include "extract/pdf/breaks.h"

#include <math.h>
#include <unicode/uchar.h>

#include "base/utf8.h"

#define BINS 128
#define SIZE_BINS_PER_POINT 2
#define LEADING_BINS 20
#define NEIGHBOURS 3

/* Lines this much further apart than usual are in different paragraphs. */
#define PARAGRAPH_STEP 1.2

/* A line this short, in multiples of its font's size, did not wrap for want of room. */
#define NARROWEST_COLUMN 12

static void tally(size_t bins[BINS], double bin, size_t weight)
{
	if (bin >= 1 && bin < BINS - 1)
		bins[lround(bin)] += weight;
}

static double fullest(const size_t bins[BINS])
{
	size_t best = 0;

	for (size_t i = 0; i < BINS; i++)
		best = bins[i] > bins[best] ? i : best;
	return (double)best;
}

/* How far a line lies below the one before it, as a multiple of its size. */
static double step_to(const struct pdf_line *line)
{
	return (line->box.bottom - line[-1].box.bottom) / line->size;
}

struct pdf_norms pdf_norms_of(const struct pdf_lines *lines)
{
	size_t sizes[BINS] = { 0 }, leadings[BINS] = { 0 }, all = 0, monospace = 0;

	for (size_t i = 0; i < lines->count; i++) {
		const struct pdf_line *line = &lines->items[i];

		tally(sizes, line->size * SIZE_BINS_PER_POINT, line->text.len);
		/* Only a line that stops in mid-sentence surely shows the spacing within a
		 * paragraph. */
		if (i + 1 < lines->count && !pdf_ends_sentence(buf_span(&line->text)))
			tally(leadings, step_to(line + 1) * LEADING_BINS, line->text.len);
		all += line->text.len;
		monospace += pdf_line_is_monospace(line) ? line->text.len : 0;
	}
	return (struct pdf_norms){
		.size = fullest(sizes) / SIZE_BINS_PER_POINT,
		.leading = MAX(fullest(leadings) / LEADING_BINS, 1.3),
		.has_code = monospace < all * 9 / 10,
	};
}

bool pdf_line_is_code(const struct pdf_line *line, const struct pdf_norms *norms)
{
	return norms->has_code && pdf_line_is_monospace(line);
}

size_t pdf_bullet_length(struct span text)
{
	/* The last two are the Symbol and Wingdings bullets, as word processors encode them. */
	static const char *const bullets[] = { "•", "◦",  "▪",	"■",  "●",	"○",	 "‣",
					       "∙", "· ", "- ", "* ", "\uF0B7", "\uF0A7" };

	FOR_EACH(bullet, bullets)
		if (span_starts(text, *bullet) && text.len > strlen(*bullet))
			return strlen(*bullet);
	return 0;
}

size_t pdf_number_length(struct span text)
{
	size_t digits = 0;

	while (digits < MIN(text.len, 3) && ascii_is_digit(text.data[digits]))
		digits++;
	text = span_after(text, digits);
	return digits && (span_starts(text, ". ") || span_starts(text, ") ")) ? digits + 1 : 0;
}

bool pdf_ends_sentence(struct span text)
{
	static const char *const endings[] = { ".",  "!",  "?",	 ":",  ".\"",
					       ".”", ".)", "。", "！", "？" };

	FOR_EACH(ending, endings)
		if (span_ends(text, *ending))
			return true;
	return false;
}

bool pdf_has_leader(struct span text)
{
	return span_find(text, ". . . . .") || span_find(text, ".....");
}

bool pdf_is_unspaced(uint32_t character)
{
	int width = u_getIntPropertyValue((UChar32)character, UCHAR_EAST_ASIAN_WIDTH);

	return (width == U_EA_WIDE || width == U_EA_FULLWIDTH) &&
	       ublock_getCode((UChar32)character) != UBLOCK_HANGUL_SYLLABLES;
}

static bool lies_under(const struct pdf_line *line, const struct pdf_line *above)
{
	return line->page == above->page && line->box.bottom > above->box.bottom &&
	       line->box.left < above->box.right && line->box.right > above->box.left;
}

/* How far right the lines around one reach, which is where their column ends. */
static double column_edge(const struct pdf_lines *lines, size_t index)
{
	const struct pdf_line *items = lines->items, *line = &items[index];
	double edge = MAX(line->box.right, line->box.left + NARROWEST_COLUMN * line->size);

	for (size_t i = index - MIN(index, NEIGHBOURS); i <= index + NEIGHBOURS && i < lines->count;
	     i++)
		if ((lies_under(&items[i], line) || lies_under(line, &items[i])) &&
		    fabs(items[i].box.left - line->box.left) < 4 * line->size &&
		    fabs(items[i].size - line->size) < 1)
			edge = MAX(edge, items[i].box.right);
	return edge;
}

/* Would the next line's first word have fitted? */
static bool stops_short(const struct pdf_lines *lines, size_t index)
{
	const struct pdf_line *line = &lines->items[index], *next = line + 1;
	struct span start = buf_span(&next->text);
	double needed = pdf_is_unspaced(utf8_next(&start)) ? next->size : next->first_width;

	return line->box.right + needed + 1.5 * line->size < column_edge(lines, index);
}

static bool is_indented_from(const struct pdf_line *line, const struct pdf_line *other)
{
	return line->box.left > other->box.left + 0.8 * line->size;
}

static bool follows_closely(const struct pdf_line *line, const struct pdf_norms *norms)
{
	return lies_under(line, line - 1) && step_to(line) <= PARAGRAPH_STEP * norms->leading;
}

/* After a paragraph of one line, only lines further off can show an indent. */
static bool is_indented_from_any(const struct pdf_lines *lines, const struct pdf_norms *norms,
				 size_t index)
{
	const struct pdf_line *items = lines->items;

	for (size_t i = index + 1;
	     i <= index + NEIGHBOURS && i < lines->count && follows_closely(&items[i], norms); i++)
		if (is_indented_from(&items[index], &items[i]))
			return true;
	for (size_t i = index; i > 0 && i + NEIGHBOURS > index && follows_closely(&items[i], norms);
	     i--)
		if (is_indented_from(&items[index], &items[i - 1]))
			return true;
	return false;
}

static bool starts_in_lower_case(const struct pdf_line *line)
{
	struct span text = buf_span(&line->text);

	return u_islower((UChar32)utf8_next(&text));
}

bool pdf_line_joins(const struct pdf_lines *lines, const struct pdf_norms *norms, size_t first,
		    size_t index)
{
	const struct pdf_line *line = &lines->items[index], *above = line - 1;
	struct span text = buf_span(&line->text), opening = buf_span(&lines->items[first].text);
	bool after_sentence = pdf_ends_sentence(buf_span(&above->text));
	bool mid_sentence = !after_sentence && starts_in_lower_case(line);
	double step = step_to(line);

	if (line->page != above->page)
		return false;
	if (pdf_line_is_code(&lines->items[first], norms))
		return pdf_line_has_even_widths(line) && fabs(line->widest - above->widest) < 0.1 &&
		       step > 0 && step < 3.5 * norms->leading;
	if (fabs(line->size - above->size) > 0.12 * line->size || pdf_bullet_length(text) ||
	    pdf_has_leader(buf_span(&above->text)) ||
	    (above->has_columns && (line->has_columns || pdf_has_leader(text))))
		return false;
	if (!lies_under(line, above))
		return mid_sentence && step < 0 && above->text.len > 20; /* on in the next column */
	if (step > PARAGRAPH_STEP * norms->leading)
		return false;
	if (mid_sentence && !pdf_line_is_code(line, norms))
		return above->box.right - above->box.left >
		       0.5 * (line->box.right - line->box.left);
	if (line->size > 1.15 * norms->size)
		return !pdf_number_length(text); /* a heading of several lines, perhaps centred */
	if (stops_short(lines, index - 1))
		return false;
	if (pdf_number_length(text))
		return !after_sentence && !pdf_number_length(opening);

	/* An indent starts a paragraph, except under the marker of a list item. */
	bool hangs =
		index == first + 1 && (pdf_bullet_length(opening) || pdf_number_length(opening));

	if (!after_sentence || hangs)
		return true;
	return !is_indented_from(line, above) &&
	       !(index == first + 1 && is_indented_from_any(lines, norms, index));
}
