#include "extract/pdf/breaks.h"

#include <math.h>
#include <unicode/uchar.h>

#include "base/utf8.h"
#include "extract/pdf/page/fonts.h"

#define BINS 128
#define SIZE_BINS_PER_POINT 2
#define LEADING_BINS 20
#define NEIGHBOURS 3
#define USUAL_SIZE 10
#define TAB_GAP 1.3
#define LEAST_LEADING 1.2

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

/* Finds the value that more than half of the votes are for, if there is one. */
struct poll {
	uint32_t value;
	size_t lead;
};

static void vote(struct poll *poll, uint32_t value, size_t weight)
{
	if (value == poll->value)
		poll->lead += weight;
	else if (weight > poll->lead)
		*poll = (struct poll){ value, weight - poll->lead };
	else
		poll->lead -= weight;
}

static uint32_t usual_look(const struct pdf_lines *lines)
{
	size_t all = 0, bold = 0, mono = 0;

	FOR_EACH_ITEM(line, lines) {
		all += line->text.bytes.len;
		bold += line->look & PDF_BOLD ? line->text.bytes.len : 0;
		mono += line->look & PDF_MONO ? line->text.bytes.len : 0;
	}
	return (bold > all * 9 / 10 && lines->count > NEIGHBOURS ? PDF_BOLD : 0) |
	       (mono > all * 9 / 10 ? PDF_MONO : 0);
}

struct pdf_norms pdf_norms_of(const struct pdf_lines *lines)
{
	size_t sizes[BINS] = { 0 }, leadings[BINS] = { 0 };
	struct poll family = { 0 }, color = { 0 };
	struct pdf_norms norms = { .look = usual_look(lines) };

	for (size_t i = 0; i < lines->count; i++) {
		const struct pdf_line *line = &lines->items[i];
		size_t weight = pdf_line_is_code(line, &norms) ? 0 : line->text.bytes.len;

		tally(sizes, line->size * SIZE_BINS_PER_POINT, weight);
		/* Only a line that stops in mid-sentence surely shows the spacing within a
		 * paragraph. */
		if (i + 1 < lines->count && !pdf_ends_sentence(pdf_line_span(line)))
			tally(leadings, step_to(line + 1) * LEADING_BINS, weight);
		vote(&family, line->family, weight);
		vote(&color, line->color, weight);
	}
	norms.size = fullest(sizes) / SIZE_BINS_PER_POINT ?: USUAL_SIZE;
	norms.leading = MAX(fullest(leadings) / LEADING_BINS, LEAST_LEADING);
	norms.family = family.value;
	norms.color = color.value;
	return norms;
}

bool pdf_line_is_code(const struct pdf_line *line, const struct pdf_norms *norms)
{
	return (line->look & ~norms->look & PDF_MONO) && line->pitch > 0 &&
	       !(line->look >> PDF_LINK_SHIFT) && !line->heading;
}

bool pdf_lies_under(const struct pdf_line *line, const struct pdf_line *above)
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
		if ((pdf_lies_under(&items[i], line) || pdf_lies_under(line, &items[i])) &&
		    fabs(items[i].box.left - line->box.left) < 4 * line->size &&
		    fabs(items[i].size - line->size) < 1)
			edge = MAX(edge, items[i].box.right);
	return edge;
}

/* Would the next line's first word have fitted? */
static bool stops_short(const struct pdf_lines *lines, size_t index)
{
	const struct pdf_line *line = &lines->items[index], *next = line + 1;
	struct span start = pdf_line_span(next);
	double needed = pdf_is_unspaced(utf8_next(&start)) ? next->size : next->first_width;

	return line->box.right + needed + 1.5 * line->size < column_edge(lines, index);
}

static bool is_indented_from(const struct pdf_line *line, const struct pdf_line *other)
{
	return line->box.left > other->box.left + 0.8 * line->size;
}

static bool follows_closely(const struct pdf_line *line, const struct pdf_norms *norms)
{
	return pdf_lies_under(line, line - 1) && step_to(line) <= PARAGRAPH_STEP * norms->leading;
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
	return u_islower((UChar32)pdf_first_character(pdf_line_span(line)));
}

/* A line that is bold or italic all through, beside one that is not, is a heading. */
static bool changes_type(const struct pdf_lines *lines, size_t first, size_t index)
{
	const struct pdf_line *line = &lines->items[index], *above = line - 1;
	uint32_t changed = (line->look ^ above->look) & PDF_BOLD;

	if (line->heading != above->heading ||
	    fabs(line->size - above->size) > (line->look & PDF_SCANNED ? 0.35 : 0.07) * line->size)
		return !starts_in_lower_case(line) ||
		       fabs(line->size - above->size) > 0.15 * line->size;
	if (!changed || starts_in_lower_case(line))
		return false;
	return line->look & PDF_BOLD
		       ? pdf_ends_sentence(pdf_line_span(above)) || stops_short(lines, index - 1)
		       : lines->items[first].look & PDF_BOLD && index - first <= 2 &&
				 line->starts_plain;
}

static bool starts_item(const struct pdf_line *line, const struct pdf_line *opening)
{
	struct span above = pdf_line_span(line - 1);

	if (line->marker.kind == PDF_TASK ||
	    (line->marker.kind == PDF_BULLET &&
	     pdf_is_bullet(span_first(pdf_line_span(line), line->marker.len))))
		return true;
	return line->marker.kind &&
	       (pdf_ends_sentence(above) || span_ends(above, ";") ||
		(opening->marker.kind && line->box.left < opening->text_left - line->size / 2) ||
		line->first_gap > 0.9 * line->size);
}

static bool code_goes_on(const struct pdf_line *line, const struct pdf_norms *norms)
{
	double step = step_to(line);

	return (pdf_line_is_code(line, norms) || line->starts_as_code) &&
	       fabs(line->size - line[-1].size) < 0.15 * line->size && step > 0 &&
	       step < (pdf_line_is_code(line, norms) ? 3.5 : PARAGRAPH_STEP) * norms->leading;
}

bool pdf_line_joins(const struct pdf_lines *lines, const struct pdf_norms *norms, size_t first,
		    size_t index)
{
	const struct pdf_line *line = &lines->items[index], *above = line - 1,
			      *opening = &lines->items[first];

	if (line->page != above->page || line->table || above->table)
		return false;
	if (pdf_line_is_code(opening, norms))
		return code_goes_on(line, norms);

	bool after_sentence = pdf_ends_sentence(pdf_line_span(above));
	bool mid_sentence = !after_sentence && starts_in_lower_case(line);
	double step = step_to(line);

	if (changes_type(lines, first, index) || starts_item(line, opening) ||
	    pdf_has_leader(pdf_line_span(above)) ||
	    (above->has_columns && (line->has_columns || pdf_has_leader(pdf_line_span(line)))))
		return false;
	if (!pdf_lies_under(line, above))
		return mid_sentence && step < 0 &&
		       above->text.bytes.len > 20; /* on in the next column */
	if (step > PARAGRAPH_STEP * norms->leading)
		return false;
	if (pdf_line_is_code(line, norms) &&
	    (after_sentence || is_indented_from(line, above) || stops_short(lines, index - 1)))
		return false;
	if (mid_sentence)
		return pdf_width(&above->box) > 0.5 * pdf_width(&line->box);
	/* A heading of several lines, perhaps centred. */
	if (line->size > 1.15 * norms->size && !(line->look & PDF_SCANNED) && !after_sentence)
		return !pdf_section_depth(pdf_line_span(line));
	if (stops_short(lines, index - 1) ||
	    (after_sentence && line->first_gap > TAB_GAP * line->size))
		return false;

	/* An indent starts a paragraph, except under the marker of a list item. */
	bool hangs = index == first + 1 && opening->marker.kind;

	if (!after_sentence || hangs)
		return true;
	return !is_indented_from(line, above) &&
	       !(index > first + 1 && is_indented_from(above, line) &&
		 is_indented_from(above, opening)) &&
	       !(index == first + 1 && is_indented_from_any(lines, norms, index));
}
