#include "extract/dates/date.h"

#include <unicode/uchar.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/dates/locale.h"

#define FIRST_YEAR 1000
#define LAST_YEAR 2099
#define FIRST_WEB_YEAR 1991
#define DAY_SECONDS 86400
#define TOKENS_MAX 96
/* The most that one date takes, as in "5 th of March de 2024", and one to look ahead. */
#define TOKENS_PER_DATE 8
#define GAP_MAX_BYTES 4

/* A number or a word. */
struct token {
	struct span text;
	struct span gap; /* the punctuation before it, without the spaces around that */
	int digits;	 /* 0 for a word */
	int value;
};

static int digit_value(uint32_t c)
{
	if (c < 0x80)
		return ascii_is_digit((int)c) ? (int)c - '0' : -1;
	return u_isdigit((UChar32)c) ? u_charDigitValue((UChar32)c) : -1;
}

static bool is_letter(uint32_t c)
{
	return c < 0x80 ? ascii_is_alpha((int)c) : U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK);
}

static bool take_token(struct span *rest, struct token *token)
{
	const char *start = rest->data;

	*token = (struct token){ 0 };
	while (rest->len) {
		struct span after = *rest;
		uint32_t c = utf8_next(&after);
		int digit = digit_value(c);
		bool is_part = digit >= 0 || is_letter(c);

		if (token->text.len && (!is_part || (digit >= 0) != (token->digits > 0)))
			break;
		if (is_part) {
			token->text.data = token->text.data ?: rest->data;
			token->text.len += rest->len - after.len;
		}
		if (digit >= 0 && ++token->digits <= 8)
			token->value = 10 * token->value + digit;
		*rest = after;
	}
	if (token->text.len)
		token->gap = utf8_trim((struct span){ start, (size_t)(token->text.data - start) });
	return token->text.len;
}

static bool is_word(const struct token *token)
{
	return token->text.len && !token->digits;
}

static bool is_small(const struct token *token)
{
	return token->digits == 1 || token->digits == 2;
}

static bool is_year(const struct token *token)
{
	return token->digits == 4 && token->value >= FIRST_YEAR && token->value <= LAST_YEAR;
}

static bool is_joined(const struct token *token)
{
	return !token->gap.len ||
	       (token->gap.len <= GAP_MAX_BYTES && span_is_among(token->gap, ". , ., - / ،"));
}

static int days_in(int year, int month)
{
	static const int days[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };

	return days[month - 1] + (month == 2 && year % 4 == 0 && (year % 100 || year % 400 == 0));
}

static bool is_valid(const struct date *date)
{
	return date->year >= FIRST_YEAR && date->year <= LAST_YEAR && date->month >= 1 &&
	       date->month <= 12 && date->day >= 1 && date->day <= days_in(date->year, date->month);
}

/* Each reader returns the last token of the date that starts at `at`, or NULL. */

/* 2024年3月5日, 令和6年3月5日, 2024년 3월 5일 */
static const struct token *read_east_asian(const struct token *at, struct date *date)
{
	static const struct {
		const char *name;
		int year_zero;
	} eras[] = { { "令和", 2018 }, { "平成", 1988 }, { "民國", 1911 } };
	int year_zero = 0;

	if (is_word(at)) {
		FOR_EACH(era, eras)
			if (span_ends(at->text, era->name))
				year_zero = era->year_zero;
		if (!year_zero)
			return NULL;
		at++;
	}
	if (!at[0].digits || !is_small(&at[2]) || !is_small(&at[4]) ||
	    !span_is_among(at[1].text, "年 년") || !span_is_among(at[3].text, "月 월"))
		return NULL;
	*date = (struct date){ year_zero + at[0].value, at[2].value, at[4].value };
	return &at[4];
}

/* Only American English puts the month first between full stops. */
static enum date_order order_of(struct span separator, const char *language)
{
	bool is_english = span_starts_nocase(span_of(language), "en");

	return span_equals(separator, ".") && !is_english ? ORDER_DAY_FIRST
							  : locale_date_order(language);
}

static bool is_separated_by(const struct token *token, struct span separator)
{
	return token->digits && token->gap.len == 1 && token->gap.data[0] == separator.data[0];
}

/* 2024-03-05, 5.3.2024, 03/05/24 */
static const struct token *read_numeric(const struct token *at, const char *language,
					struct date *date)
{
	struct span separator = at[1].gap;

	if (!is_small(&at[1]) || !span_is_among(separator, "- / .") ||
	    !is_separated_by(&at[2], separator))
		return NULL;
	if (is_year(at) && is_small(&at[2])) {
		*date = (struct date){ at[0].value, at[1].value, at[2].value };
		return &at[2];
	}

	bool is_short = at[2].digits == 2;
	int first = at[0].value, second = at[1].value;

	if (!is_small(at) || !(is_year(&at[2]) || is_short) ||
	    (is_short && (is_separated_by(at, separator) || is_separated_by(&at[3], separator))))
		return NULL;

	/* With a short year, the year too might come first. */
	bool is_plain = !is_short && (first > 12 || second > 12 || first == second);
	enum date_order order = is_plain ? ORDER_UNKNOWN : order_of(separator, language);

	if (!is_plain && order == ORDER_UNKNOWN)
		return NULL;
	if (is_plain ? second > 12 : order == ORDER_MONTH_FIRST)
		*date = (struct date){ at[2].value, first, second };
	else
		*date = (struct date){ at[2].value, second, first };
	if (is_short)
		date->year += date->year >= FIRST_WEB_YEAR % 100 ? 1900 : 2000;
	date->has_short_year = is_short;
	return &at[2];
}

/* Passes over an ordinal's ending, and the words that join a date's parts. */
static const struct token *next_part(const struct token *at)
{
	for (int i = 0; i < 2 && is_word(&at[1]) && at[1].text.len <= 4 &&
			span_is_among_nocase(at[1].text, "st nd rd th er º го of de del");
	     i++)
		at++;
	return at + 1;
}

/* 5 March 2024, March 5th, 2024 and 2024. március 5. */
static const struct token *read_worded(const struct token *first, const char *language,
				       struct date *date)
{
	const struct token *second = next_part(first), *third = next_part(second);
	const struct token *month = is_word(first) ? first : second;
	const struct token *year = is_year(first) ? first : third;
	const struct token *day = is_word(first) ? second : is_year(first) ? third : first;

	if (!is_word(month) || !is_year(year) || !is_small(day) || !is_joined(second) ||
	    !is_joined(third))
		return NULL;
	*date = (struct date){ year->value, locale_month(month->text, language), day->value };
	return third;
}

bool date_find(struct span text, const char *language, struct date *date)
{
	struct token tokens[TOKENS_MAX + TOKENS_PER_DATE];
	size_t count = 0;

	while (count < TOKENS_MAX && take_token(&text, &tokens[count]))
		count++;
	memset(&tokens[count], 0, TOKENS_PER_DATE * sizeof(*tokens));
	for (const struct token *at = tokens; at < tokens + count; at++) {
		const struct token *last = read_numeric(at, language, date) ?:
			read_east_asian(at, date) ?: read_worded(at, language, date);

		if (last && is_valid(date)) {
			date->text.data = at->text.data;
			date->text.len = (size_t)(last->text.data - at->text.data) + last->text.len;
			return true;
		}
	}
	return false;
}

/* 20240305, with or without a time after it. */
static bool read_compact(struct span digits, struct date *date)
{
	int64_t number;

	if (digits.len < 8 || !span_to_int(span_first(digits, 8), &number))
		return false;
	*date = (struct date){ (int)number / 10000, (int)number / 100 % 100, (int)number % 100,
			       digits };
	return is_valid(date) && date->year >= 1900;
}

/* Ten digits of seconds are the years from 2001 on. gmtime() would look for files. */
static bool read_seconds(struct span digits, struct date *date)
{
	int64_t seconds;

	if (!span_to_int(span_first(digits, 10), &seconds) || digits.data[0] != '1')
		return false;
	*date = (struct date){ 1970, 1, 1 + (int)(seconds / DAY_SECONDS), digits };
	while (date->day > days_in(date->year, date->month)) {
		date->day -= days_in(date->year, date->month);
		date->year += date->month / 12;
		date->month = date->month % 12 + 1;
	}
	return true;
}

bool date_read(struct span value, const char *language, struct date *date)
{
	struct span rest = value;
	struct token first;

	/* Programs write the first of these days for "never". */
	if (date_find(value, language, date))
		return !date_equals(date, &(struct date){ 1970, 1, 1 });
	if (!take_token(&rest, &first))
		return false;
	if (first.digits == 10 || first.digits == 13)
		return read_seconds(first.text, date);
	return first.digits >= 8 && read_compact(first.text, date);
}

/* 2024/03/05, 2024-03/05, 2024/0305 or 20240305, and then no further digit. */
static bool read_in_path(struct span *rest, struct date *date)
{
	struct token year, month, day;

	if (!take_token(rest, &year))
		return false;
	if (year.digits == 8)
		return read_compact(year.text, date);
	if (!is_year(&year) || !take_token(rest, &month) || month.gap.len != 1)
		return false;
	if (month.digits == 4) {
		*date = (struct date){ year.value, month.value / 100, month.value % 100 };
		return span_starts(*rest, "/");
	}
	if (!take_token(rest, &day) || day.gap.len != 1 || !is_small(&day))
		return false;
	*date = (struct date){ year.value,
			       is_small(&month) ? month.value : locale_month(month.text, NULL),
			       day.value };
	/* In /2024/03/10-tips the title starts with a number. */
	return span_starts(*rest, "/") || day.gap.data[0] == '-';
}

bool date_in_url(const char *url, struct date *date)
{
	struct span path = span_of(url);

	path.len = strcspn(path.data, "?#");
	for (int slashes = 0; slashes < 3; slashes++)
		span_cut(&path, '/');
	for (; path.len; span_cut(&path, '/')) {
		struct span rest = path;

		/* With nothing after it, it is a list of that day's pages. */
		if (ascii_is_digit(path.data[0]) && read_in_path(&rest, date) && is_valid(date) &&
		    date->year >= FIRST_WEB_YEAR && rest.len > 1 && strchr("/-_", rest.data[0]))
			return true;
	}
	return false;
}

bool date_equals(const struct date *one, const struct date *other)
{
	return one->year == other->year && one->month == other->month && one->day == other->day;
}

char *date_text(const struct date *date)
{
	return xasprintf("%04d-%02d-%02d", date->year, date->month, date->day);
}

void date_document(struct document *doc)
{
	struct date date;

	if (!doc->published_date && date_read(span_of(doc->published), doc->language, &date))
		doc->published_date = date_text(&date);
}
