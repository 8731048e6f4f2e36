#include "extract/dates/locale.h"

#include <langinfo.h>
#include <unicode/uchar.h>
#include <unicode/udata.h>
#include <unicode/ures.h>

#include "base/utf8.h"

#define MONTHS 12
#define WORD_MAX_CHARS 24
#define ABBREVIATION_MIN_CHARS 3
/* Where the short form lies among a calendar's DateTimePatterns. */
#define SHORT_DATE_PATTERN 7

DEFINE_AUTO_FREE(bundle, UResourceBundle *, ures_close)

static const char *const common_languages[] = { "de", "fr", "es", "ru", "pt", "it", "nl", "pl" };

/* As ICU names them: "de" and "de_AT". Made of letters alone, since the page chose them. */
struct locale {
	char language[4], regional[8];
};

static struct locale locale_of(const char *tag)
{
	struct locale locale = { 0 };
	size_t len = 0;

	while (tag && ascii_is_alpha(tag[len]))
		len++;
	if (len < 2 || len > 3)
		return locale;
	for (size_t i = 0; i < len; i++)
		locale.language[i] = ascii_lower(tag[i]);
	tag += len;
	if ((*tag == '-' || *tag == '_') && ascii_is_alpha(tag[1]) && ascii_is_alpha(tag[2]) &&
	    !ascii_is_alpha(tag[3]))
		snprintf(locale.regional, sizeof(locale.regional), "%s_%c%c", locale.language,
			 ascii_upper(tag[1]), ascii_upper(tag[2]));
	return locale;
}

/* A part of the locale's Gregorian calendar, or NULL. The keys end with NULL. */
static UResourceBundle *open_calendar(const char *locale, const char *const *keys)
{
	UErrorCode status = U_ZERO_ERROR;

	if (!*locale)
		return NULL;
	udata_setFileAccess(UDATA_NO_FILES, &status);

	AUTO(bundle) UResourceBundle *bundle = ures_open(NULL, locale, &status);

	if (status == U_USING_DEFAULT_WARNING)
		return NULL;
	ures_getByKey(bundle, "calendar", bundle, &status);
	ures_getByKey(bundle, "gregorian", bundle, &status);
	while (*keys)
		ures_getByKey(bundle, *keys++, bundle, &status);
	return U_SUCCESS(status) ? TAKE(bundle) : NULL;
}

struct word {
	UChar chars[WORD_MAX_CHARS];
	int32_t len;
};

/* Names may have a preposition before them, as in Catalan, and a full stop after. */
static bool is_name(const struct word *word, const UChar *name, int32_t len, bool may_be_cut)
{
	for (int32_t i = len - 2; i > 0; i--)
		if (name[i] == ' ' || name[i] == u'’')
			return is_name(word, name + i + 1, len - i - 1, may_be_cut);
	len -= len && name[len - 1] == '.';
	if (may_be_cut ? word->len > len : word->len != len)
		return false;
	for (int32_t i = 0; i < word->len; i++)
		if (word->chars[i] != u_tolower(name[i]))
			return false;
	return true;
}

/* 0 unless exactly one of the names fits. */
static int month_among(const UResourceBundle *names, const struct word *word, bool may_be_cut)
{
	int found = 0, count = 0;

	for (int month = 1; names && month <= MONTHS; month++) {
		UErrorCode status = U_ZERO_ERROR;
		int32_t len;
		const UChar *name = ures_getStringByIndex(names, month - 1, &len, &status);

		if (U_SUCCESS(status) && is_name(word, name, len, may_be_cut)) {
			found = month;
			count++;
		}
	}
	return count == 1 ? found : 0;
}

static int month_in(const char *locale, const struct word *word, bool may_be_cut)
{
	static const char *const forms[][4] = { { "monthNames", "format", "wide" },
						{ "monthNames", "format", "abbreviated" },
						{ "monthNames", "stand-alone", "wide" } };
	int month = 0;

	for (size_t i = 0; !month && i < LENGTH(forms); i++) {
		AUTO(bundle) UResourceBundle *names = open_calendar(locale, forms[i]);

		month = month_among(names, word, may_be_cut);
	}
	return month;
}

/* The C locale has these, and is much cheaper to ask. */
static int english_month(struct span word)
{
	for (int i = 0; word.len >= ABBREVIATION_MIN_CHARS && i < MONTHS; i++)
		if (strncasecmp(nl_langinfo(MON_1 + i), word.data, word.len) == 0)
			return i + 1;
	return 0;
}

int locale_month(struct span word, const char *language)
{
	struct locale locale = locale_of(language);
	struct word lower = { 0 };
	int month = english_month(word);

	if (month || utf8_count(word) > WORD_MAX_CHARS)
		return month;
	while (word.len)
		lower.chars[lower.len++] = (UChar)u_tolower((UChar32)utf8_next(&word));
	if (strcmp(locale.language, "en") != 0)
		month = month_in(locale.language, &lower, lower.len >= ABBREVIATION_MIN_CHARS)
				?: month_in(locale.regional, &lower, false);
	for (size_t i = 0; !month && i < LENGTH(common_languages); i++)
		month = month_in(common_languages[i], &lower, false);
	return month;
}

static const UChar *short_pattern(const char *locale)
{
	AUTO(bundle)
	UResourceBundle *patterns =
		open_calendar(locale, (const char *[]){ "DateTimePatterns", NULL });
	UErrorCode status = U_ZERO_ERROR;
	int32_t len;

	/* The string lies in ICU's library, and outlives the bundle. */
	return ures_getStringByIndex(patterns, SHORT_DATE_PATTERN, &len, &status);
}

enum date_order locale_date_order(const char *language)
{
	struct locale locale = locale_of(language);
	const UChar *pattern = short_pattern(locale.regional);

	if (!pattern && strcmp(locale.language, "en") != 0)
		pattern = short_pattern(locale.language);
	if (!pattern || (*pattern != 'd' && *pattern != 'M'))
		return ORDER_UNKNOWN;
	return *pattern == 'd' ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
}
