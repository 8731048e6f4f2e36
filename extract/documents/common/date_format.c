/* Dates and times, which a spreadsheet keeps as a number of days. */
#include <inttypes.h>
#include <math.h>
#include <time.h>

#include "extract/documents/common/format_code.h"
#include "extract/documents/common/number_format.h"

#define DAY_SECONDS 86400
#define DAYS_TO_1970 25569
#define DAYS_TO_1904 1462
#define DAYS_TO_10000 2958466
/* Excel counts a 29 February 1900, which never was. */
#define FALSE_LEAP_DAY 60
#define SECOND_DECIMALS_MAX 3

static const char *const months[] = { "January",   "February", "March",	   "April",
				      "May",	   "June",     "July",	   "August",
				      "September", "October",  "November", "December" };
static const char *const weekdays[] = { "Sunday",   "Monday", "Tuesday", "Wednesday",
					"Thursday", "Friday", "Saturday" };

struct moment {
	struct tm tm;
	int64_t seconds, fraction;
	int decimals;
	bool has_half_days;
};

static char letter_of(const struct format_piece *piece)
{
	return piece->kind == PIECE_DATE || piece->kind == PIECE_ELAPSED
		       ? ascii_lower(piece->text.data[0])
		       : '\0';
}

/* An "m" is for minutes after hours, and before seconds. */
static bool means_minutes(const struct format_section *section, size_t index)
{
	char before = '\0', after = '\0';

	for (size_t i = index; i > 0 && !before; i--)
		before = letter_of(&section->pieces[i - 1]);
	for (size_t i = index + 1; i < section->count && !after; i++)
		after = letter_of(&section->pieces[i]);
	return section->pieces[index].text.len <= 2 && (before == 'h' || after == 's');
}

static void add_name(struct buf *out, const char *name, size_t letters)
{
	buf_add(out, name, letters == 3 ? 3 : letters == 5 ? 1 : strlen(name));
}

static void add_field(struct buf *out, const struct format_section *section, size_t index,
		      const struct moment *moment)
{
	const struct tm *tm = &moment->tm;
	size_t len = section->pieces[index].text.len;
	char letter = letter_of(&section->pieces[index]);
	int width = (int)MIN(len, 2);

	if (letter == 'y')
		buf_addf(out, "%02d", len > 2 ? tm->tm_year + 1900 : (tm->tm_year + 1900) % 100);
	else if (letter == 'h')
		buf_addf(out, "%0*d", width,
			 moment->has_half_days ? (tm->tm_hour + 11) % 12 + 1 : tm->tm_hour);
	else if (letter == 's')
		buf_addf(out, "%0*d", width, tm->tm_sec);
	else if (letter == 'm' && len > 2)
		add_name(out, months[tm->tm_mon], len);
	else if (letter == 'm')
		buf_addf(out, "%0*d", width,
			 means_minutes(section, index) ? tm->tm_min : tm->tm_mon + 1);
	else if (len > 2)
		add_name(out, weekdays[tm->tm_wday], MIN(len, 4));
	else
		buf_addf(out, "%0*d", width, tm->tm_mday);
}

static struct moment moment_of(const struct format_section *section, double days,
			       bool counts_from_1904)
{
	struct moment moment = { 0 };
	int64_t scale = 1;

	for (size_t i = 0; i < section->count; i++) {
		moment.has_half_days |= section->pieces[i].kind == PIECE_HALF_DAY;
		if (section->pieces[i].kind == PIECE_DIGIT &&
		    moment.decimals < SECOND_DECIMALS_MAX) {
			moment.decimals++;
			scale *= 10;
		}
	}

	int64_t ticks = llround(days * DAY_SECONDS * (double)scale);
	int64_t shift = counts_from_1904 ? DAYS_TO_1904 : days >= 0 && days < FALSE_LEAP_DAY;

	moment.seconds = ticks / scale;
	moment.fraction = llabs(ticks % scale);
	gmtime_r(&(time_t){ moment.seconds + (shift - DAYS_TO_1970) * DAY_SECONDS }, &moment.tm);
	return moment;
}

bool date_format_add(struct buf *out, const struct format_section *section, double days,
		     bool counts_from_1904)
{
	bool has_day = false;

	if (fabs(days) >= DAYS_TO_10000)
		return false;
	for (size_t i = 0; i < section->count; i++)
		has_day |= letter_of(&section->pieces[i]) == 'y' ||
			   letter_of(&section->pieces[i]) == 'd';

	struct moment moment = moment_of(section, has_day ? days : fabs(days), counts_from_1904);

	buf_add_repeated(out, '-', days < 0 && !has_day);
	for (size_t i = 0; i < section->count; i++) {
		const struct format_piece *piece = &section->pieces[i];
		char letter = letter_of(piece);

		if (piece->kind == PIECE_DATE)
			add_field(out, section, i, &moment);
		else if (piece->kind == PIECE_ELAPSED)
			buf_addf(out, "%0*" PRId64, (int)piece->text.len,
				 moment.seconds / (letter == 'h'   ? 3600
						   : letter == 'm' ? 60
								   : 1));
		else if (piece->kind == PIECE_HALF_DAY)
			buf_add(out, moment.tm.tm_hour < 12 ? "AM" : "PM", piece->text.len / 2);
		else if (piece->kind == PIECE_DIGIT && moment.decimals)
			buf_addf(out, "%0*" PRId64, TAKE(moment.decimals), moment.fraction);
		else if (piece->kind != PIECE_DIGIT && piece->kind != PIECE_GENERAL)
			buf_add_span(out, piece->text);
	}
	return true;
}

bool date_read_iso(struct span text, double *days)
{
	char copy[sizeof("2026-03-04T12:30:00")];
	struct tm tm = { 0 };

	snprintf(copy, sizeof(copy), "%.*s", SPAN_ARGS(text));

	const char *rest = strptime(copy, "%Y-%m-%d", &tm);

	if (!rest || (*rest && !strptime(rest, "T%H:%M:%S", &tm)))
		return false;
	*days = (double)timegm(&tm) / DAY_SECONDS + DAYS_TO_1970;
	return true;
}
