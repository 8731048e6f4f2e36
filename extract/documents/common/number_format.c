#include "extract/documents/common/number_format.h"

#include <math.h>

#include "base/utf8.h"
#include "extract/documents/common/format_code.h"
#include "extract/documents/common/markup.h"

#define FIGURES 15
#define SECTIONS_MAX 3 /* a fourth is for text */
#define DENOMINATOR_MAX_DIGITS 5

/* A number as 0.figures times a power of ten. Rounding these is exact, as a double's is not. */
struct decimal {
	char figures[FIGURES + 1];
	int exponent;
};

/* Where the parts of a number lie among the pieces of a section. */
struct layout {
	size_t point, exponent; /* or the count of pieces */
	int whole_digits, decimals, scale;
	bool groups_thousands;
};

static struct decimal decimal_of(double magnitude, int scale)
{
	struct decimal number = { 0 };
	char text[FIGURES + sizeof(".e+308")];

	snprintf(text, sizeof(text), "%.*e", FIGURES - 1, magnitude);
	number.figures[0] = text[0];
	memcpy(number.figures + 1, text + 2, FIGURES - 1);
	number.exponent =
		magnitude == 0 ? 0 : (int)strtol(text + FIGURES + 2, NULL, 10) + 1 + scale;
	return number;
}

/* Halves go away from zero. */
static void round_to(struct decimal *number, int decimals)
{
	int kept = number->exponent + decimals;

	if (kept >= FIGURES)
		return;

	bool carries = kept >= 0 && number->figures[kept] >= '5';

	kept = MAX(kept, 0);
	memset(number->figures + kept, '0', (size_t)(FIGURES - kept));
	while (carries && kept-- > 0) {
		carries = number->figures[kept] == '9';
		number->figures[kept] = (char)(carries ? '0' : number->figures[kept] + 1);
	}
	if (carries) {
		number->figures[0] = '1';
		number->exponent++;
	}
	if (number->figures[0] == '0')
		number->exponent = 0;
}

/* Of this power of ten. */
static char figure_at(const struct decimal *number, int power)
{
	int index = number->exponent - 1 - power;

	return index >= 0 && index < FIGURES ? number->figures[index] : '0';
}

static int count_decimals(const struct decimal *number)
{
	int count = FIGURES;

	while (count && number->figures[count - 1] == '0')
		count--;
	return count ? MAX(count - number->exponent, 0) : 0;
}

static void add_general(struct buf *out, double magnitude)
{
	if (magnitude != 0 && (magnitude < 1e-9 || magnitude >= 1e15)) {
		buf_addf(out, "%.*G", FIGURES, magnitude);
		return;
	}

	if (magnitude == floor(magnitude)) {
		buf_addf(out, "%lld", (long long)magnitude);
		return;
	}

	struct decimal number = decimal_of(magnitude, 0);

	for (int power = MAX(number.exponent, 1) - 1, last = -count_decimals(&number);
	     power >= last; power--) {
		buf_add_repeated(out, '.', power == -1);
		buf_add_char(out, figure_at(&number, power));
	}
}

static struct layout layout_of(const struct format_section *section)
{
	struct layout layout = { section->count, section->count };
	int commas = 0;

	for (size_t i = 0; i < section->count; i++) {
		const struct format_piece *piece = &section->pieces[i];

		if (piece->kind == PIECE_DIGIT && i < layout.exponent) {
			layout.groups_thousands |= TAKE(commas) && i < layout.point;
			*(i < layout.point ? &layout.whole_digits : &layout.decimals) += 1;
		} else if (piece_is_sign(piece, '.') && i < layout.point && i < layout.exponent) {
			layout.point = i;
			layout.scale -= 3 * TAKE(commas);
		} else if (piece->kind == PIECE_EXPONENT) {
			layout.exponent = MIN(layout.exponent, i);
		}
		commas += piece_is_sign(piece, ',') && layout.whole_digits + layout.decimals;
		layout.scale += 2 * piece_is_sign(piece, '%');
	}
	/* Each comma after the last figure divides by a thousand. */
	layout.scale -= 3 * commas;
	return layout;
}

static void add_whole_figures(struct buf *out, const struct decimal *number, int from, int to,
			      const struct layout *layout)
{
	for (int power = from; power >= to; power--) {
		buf_add_char(out, figure_at(number, power));
		buf_add_repeated(out, ',', layout->groups_thousands && power && power % 3 == 0);
	}
}

/* Takes out a power of ten, which with several places before the point is a multiple of them. */
static int take_exponent(struct decimal *number, const struct layout *layout)
{
	int step = MAX(layout->whole_digits, 1), taken = 0;

	/* Rounding may carry into one more place. */
	for (int pass = 0; pass < 2 && number->figures[0] != '0'; pass++) {
		int power = (int)floor((number->exponent - 1.0) / step) * step;

		number->exponent -= power;
		taken += power;
		round_to(number, layout->decimals);
	}
	return taken;
}

static void add_exponent(struct buf *out, const struct format_section *section, size_t index,
			 int exponent)
{
	struct span mark = section->pieces[index].text;
	int width = 0;

	while (++index < section->count)
		width += span_equals(section->pieces[index].text, "0");
	buf_addf(out, "%c%s%0*d", mark.data[0],
		 exponent < 0	       ? "-"
		 : mark.data[1] == '+' ? "+"
				       : "",
		 width, abs(exponent));
}

/* False if all that it shows is zero. */
static bool add_figures(struct buf *out, const struct format_section *section, double magnitude)
{
	struct layout layout = layout_of(section);
	struct decimal number = decimal_of(magnitude, layout.scale);
	int exponent = layout.exponent < section->count ? take_exponent(&number, &layout) : 0;
	int power = layout.whole_digits - 1;
	bool is_first = true, has_begun = false;

	round_to(&number, layout.decimals);
	for (size_t i = 0; i < section->count; i++) {
		const struct format_piece *piece = &section->pieces[i];
		bool is_place = piece->kind == PIECE_DIGIT && i < layout.exponent;
		bool is_wanted = is_place && piece->text.data[0] == '0';

		if ((is_place || i == layout.point) && TAKE(is_first))
			add_whole_figures(out, &number, number.exponent - 1, layout.whole_digits,
					  &layout);
		if (is_place && power >= 0) {
			has_begun |= is_wanted || power < number.exponent;
			add_whole_figures(out, &number, power, power + !has_begun, &layout);
		} else if (is_place && (is_wanted || -power <= count_decimals(&number))) {
			buf_add_char(out, figure_at(&number, power));
		} else if (i == layout.exponent) {
			add_exponent(out, section, i, exponent);
		} else if (piece->kind == PIECE_GENERAL) {
			add_general(out, magnitude);
		} else if (piece->kind != PIECE_DIGIT &&
			   !(piece_is_sign(piece, ',') && !is_first)) {
			buf_add_span(out, piece->text);
		}
		power -= is_place;
	}
	return is_first || number.figures[0] != '0';
}

/* The denominator, up to a limit, of the fraction that is nearest, by continued fractions. */
static double best_denominator(double fraction, double limit)
{
	double before = 0, last = 1, rest = fraction;

	while (rest > 1e-12) {
		double term = floor(1 / rest), next = term * last + before;

		if (next > limit) {
			next = before + floor((limit - before) / last) * last;
			return next >= 1 && fabs(round(fraction * next) / next - fraction) <
						       fabs(round(fraction * last) / last -
							    fraction)
				       ? next
				       : last;
		}
		rest = 1 / rest - term;
		before = last;
		last = next;
	}
	return last;
}

static bool is_figure(const struct format_piece *piece)
{
	return piece->kind == PIECE_DIGIT ||
	       (piece->text.len == 1 && ascii_is_digit(piece->text.data[0]));
}

static void add_texts(struct buf *out, const struct format_piece *from,
		      const struct format_piece *end)
{
	for (; from < end && from->kind != PIECE_DIGIT; from++)
		buf_add_span(out, from->text);
}

/* False, with nothing added, unless the section is one such as "# ?/?" or "?/8". */
static bool add_fraction(struct buf *out, const struct format_section *section, double magnitude)
{
	const struct format_piece *first = section->pieces, *end = first + section->count,
				  *bar = first + 1;
	double fixed = 0, limit = 1;
	bool has_whole = false;

	while (bar + 1 < end &&
	       !(piece_is_sign(bar, '/') && bar[-1].kind == PIECE_DIGIT && is_figure(bar + 1)))
		bar++;
	if (bar + 1 >= end || magnitude >= 1e9)
		return false;

	const struct format_piece *after = bar + 1;

	for (; after < end && after - bar <= DENOMINATOR_MAX_DIGITS && is_figure(after); after++) {
		fixed = fixed * 10 +
			(ascii_is_digit(after->text.data[0]) ? after->text.data[0] - '0' : 0);
		limit *= 10;
	}
	for (const struct format_piece *at = first; at + 1 < bar; at++)
		has_whole |= at->kind == PIECE_DIGIT && at[1].kind == PIECE_TEXT;

	double denominator = fixed > 0 ? fixed : best_denominator(fmod(magnitude, 1), limit - 1);
	double numerator = round(magnitude * denominator),
	       whole = has_whole ? floor(numerator / denominator) : 0;

	numerator -= whole * denominator;
	add_texts(out, first, bar);
	if (whole > 0 || numerator == 0)
		buf_addf(out, "%.0f%s", whole, numerator > 0 ? " " : "");
	if (numerator > 0)
		buf_addf(out, "%.0f/%.0f", numerator, denominator);
	add_texts(out, after, end);
	return true;
}

static bool meets(struct span condition, double number)
{
	bool if_less = false, if_equal = false, if_more = false;
	double bound;

	for (; condition.len && strchr("<=> ", condition.data[0]);
	     condition = span_after(condition, 1)) {
		if_less |= condition.data[0] == '<';
		if_equal |= condition.data[0] == '=';
		if_more |= condition.data[0] == '>';
	}
	return decimal_read(condition, &bound, NULL) && (number < bound	  ? if_less
							 : number > bound ? if_more
									  : if_equal);
}

/* Returns whether the section is one for negative numbers, which then shows the sign its own way.
 */
static bool choose_section(struct format_section *section, struct span code, double number)
{
	struct span starts[SECTIONS_MAX], rest = code;
	size_t count = 0;
	bool has_conditions = false;

	do {
		starts[count++] = rest;
		format_section_read(section, &rest);
		if (section->condition.len && meets(section->condition, number))
			return number < 0 && !meets(section->condition, 0) && count > 1;
		if (has_conditions && !section->condition.len)
			return false;
		has_conditions |= section->condition.len > 0;
		if (count == 1 && number > 0 && !has_conditions)
			return false;
	} while (count < SECTIONS_MAX && rest.len && !span_equals(span_trim(rest), "@"));

	size_t chosen = number < 0 && count > 1 ? 1 : number == 0 && count > 2 ? 2 : 0;

	format_section_read(section, has_conditions ? &SPAN("General") : &starts[chosen]);
	return chosen == 1 && !has_conditions;
}

/* Whether the section does nothing but colour a negative number, which Markdown cannot. */
static bool lacks_sign(const struct format_section *section, struct span code)
{
	struct span positive = span_cut(&code, ';');

	for (size_t i = 0; i < section->count; i++) {
		struct span text = section->pieces[i].text;

		/* A word of its own, such as "CR", is a sign too. */
		if (section->pieces[i].kind == PIECE_TEXT &&
		    ((utf8_trim(text).len && !memmem(positive.data, positive.len,
						     span_trim(text).data, span_trim(text).len)) ||
		     span_find(text, "-") || span_find(text, "(") || span_find(text, "−") ||
		     span_find(text, "▲") || span_find(text, "△") || span_find(text, "▼")))
			return false;
	}
	return layout_of(section).whole_digits > 0;
}

void number_format_add(struct buf *out, struct span code, double number, bool counts_from_1904)
{
	static struct format_section section; /* too large to clear for each cell */
	size_t start = out->len;
	bool wants_sign = number < 0;

	code = utf8_first(code, FORMAT_CODE_MAX_BYTES);
	if (!code.len || span_equals_nocase(code, "General")) {
		add_general(out, fabs(number));
	} else {
		wants_sign &= !choose_section(&section, code, number) || lacks_sign(&section, code);
		if (section.is_date &&
		    date_format_add(out, &section, wants_sign ? number : fabs(number),
				    counts_from_1904))
			return;
		if (section.is_date)
			add_general(out, fabs(number));
		else if (!add_fraction(out, &section, fabs(number)))
			wants_sign &= add_figures(out, &section, fabs(number));
	}
	if (wants_sign && out->len > start) {
		buf_add_char(out, '-');
		memmove(out->data + start + 1, out->data + start, out->len - start - 1);
		out->data[start] = '-';
	}
}
