#include "base/clock.h"

#include <time.h>

#include "base/alloc.h"

static int64_t read_ms(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * SECOND_MS + now.tv_nsec / 1000000;
}

int64_t monotonic_ms(void)
{
	return read_ms(CLOCK_MONOTONIC);
}

int64_t wall_clock_ms(void)
{
	return read_ms(CLOCK_REALTIME);
}

char *timestamp_text(int64_t wall_ms)
{
	time_t seconds = wall_ms / SECOND_MS;
	struct tm utc = { 0 };
	char text[64];

	gmtime_r(&seconds, &utc);
	return xstrndup(text, strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%SZ", &utc));
}

char *local_timestamp_text(int64_t wall_ms)
{
	time_t seconds = wall_ms / SECOND_MS;
	struct tm local = { 0 };
	char text[64], zone[8];

	localtime_r(&seconds, &local);
	strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%S", &local);
	strftime(zone, sizeof(zone), "%z", &local);
	return xasprintf("%s.%03d%.3s:%s", text, (int)(wall_ms % SECOND_MS), zone, zone + 3);
}

bool timestamp_parse(const char *text, int64_t *wall_ms)
{
	struct tm time = { 0 };
	const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S", &time);

	if (rest && *rest == '.')
		rest += 1 + strspn(rest + 1, "0123456789");
	rest = rest ? strptime(rest, "%z", &time) : NULL;
	if (!rest || *rest)
		return false;

	int64_t offset = time.tm_gmtoff; /* which timegm() overwrites */

	*wall_ms = (timegm(&time) - offset) * SECOND_MS;
	return true;
}

bool http_date_parse(const char *text, int64_t *seconds)
{
	static const char *const formats[] = { "%a, %d %b %Y %T", "%a, %d-%b-%y %T",
					       "%a %b %d %T %Y" };

	FOR_EACH(format, formats) {
		struct tm date = { 0 };

		if (text && strptime(text, *format, &date)) {
			*seconds = timegm(&date);
			return true;
		}
	}
	return false;
}
