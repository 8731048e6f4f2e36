#include "ketch/ops/net/retry_after.h"

#include "base/clock.h"

#define WAIT_MAX_SECONDS (365 * DAY_MS / SECOND_MS)
/* A reset beyond this is a time, and not a number of seconds. */
#define EARLIEST_UNIX_TIME 1000000000

static bool read_seconds(const char *text, int64_t *seconds)
{
	if (!text || !*text || text[strspn(text, "0123456789")])
		return false;
	if (!span_to_int(span_of(text), seconds))
		*seconds = INT64_MAX;
	return true;
}

int64_t retry_after_ms(const struct fetch_reply *reply)
{
	const char *retry_after = fetch_reply_header(reply, "retry-after");
	bool is_used_up =
		span_equals(span_of(fetch_reply_header(reply, "x-ratelimit-remaining")), "0");
	int64_t now = wall_clock_ms() / SECOND_MS, seconds;

	/* The server's clock may differ from ours. */
	http_date_parse(fetch_reply_header(reply, "date"), &now);
	if (http_date_parse(retry_after, &seconds))
		seconds -= now;
	else if (read_seconds(retry_after, &seconds))
		seconds = MIN(seconds, WAIT_MAX_SECONDS);
	else if (is_used_up &&
		 read_seconds(fetch_reply_header(reply, "x-ratelimit-reset"), &seconds))
		seconds -= seconds > EARLIEST_UNIX_TIME ? MAX(now, 0) : 0;
	else
		return -1;
	return MIN(MAX(seconds, 0), WAIT_MAX_SECONDS) * SECOND_MS;
}
