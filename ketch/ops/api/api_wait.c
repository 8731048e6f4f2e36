#include "ketch/ops/api/api_wait.h"

#include <time.h>

#include "base/clock.h"
#include "ketch/ops/net/retry_after.h"

#define WAIT_MAX_MS (365 * DAY_MS)
/* A reset beyond this is a time, and not a number of seconds. */
#define EARLIEST_UNIX_TIME 1e9

/* Whole seconds, rounded up, since a wait that is too short earns another refusal. */
static int64_t as_wait_ms(double seconds)
{
	int64_t ms = (int64_t)MIN(MAX(seconds * SECOND_MS, 0), WAIT_MAX_MS);

	return (ms + SECOND_MS - 1) / SECOND_MS * SECOND_MS;
}

/* `reset` starts with a number of seconds, a Unix time, or an ISO time in UTC. */
static int64_t ms_until(const char *reset, int64_t now)
{
	struct tm date = { 0 };

	if (!ascii_is_digit(*reset))
		return -1;

	double seconds = strptime(reset, "%Y-%m-%dT%H:%M:%S", &date) ? (double)timegm(&date)
								     : strtod(reset, NULL);

	return as_wait_ms(seconds > EARLIEST_UNIX_TIME ? seconds - (double)now : seconds);
}

/* Each header has an item for each window: Brave's are the second and the month. */
static int64_t spent_windows_ms(const struct fetch_reply *reply, const char *remaining_header,
				const char *reset_header, int64_t now)
{
	struct span remaining = span_of(fetch_reply_header(reply, remaining_header)),
		    resets = span_of(fetch_reply_header(reply, reset_header));
	int64_t wait_ms = -1;

	while (remaining.len) {
		AUTO_FREE char *reset = span_dup(span_trim(span_cut(&resets, ',')));

		if (span_equals(span_trim(span_cut(&remaining, ',')), "0"))
			wait_ms = MAX(wait_ms, ms_until(reset, now));
	}
	return wait_ms;
}

/* As in "more requests available in 60 seconds". */
static int64_t wait_in_words_ms(const char *message, int64_t now)
{
	static const char *const leads[] = { "available in ", "retry after ", "try again in " };

	FOR_EACH(lead, leads) {
		const char *at = strcasestr(message, *lead);
		const char *number = at ? at + strlen(*lead) : "";

		if (number[strspn(number, "0123456789. ")] == 's')
			return ms_until(number, now);
	}
	return -1;
}

int64_t api_wait_ms(const struct exchange *exchange)
{
	const struct fetch_reply *reply = &exchange->http;
	int64_t now = wall_clock_ms() / SECOND_MS, wait_ms = retry_after_ms(reply);

	/* The server's clock may differ from ours. */
	http_date_parse(fetch_reply_header(reply, "date"), &now);

	const int64_t others[] = {
		spent_windows_ms(reply, "x-ratelimit-remaining", "x-ratelimit-reset", now),
		spent_windows_ms(reply, "ratelimit-remaining", "ratelimit-reset", now),
		ms_until(exchange_fact(exchange, FACT_WAIT), now),
		wait_in_words_ms(exchange_fact(exchange, FACT_MESSAGE), now),
	};

	FOR_EACH(other, others)
		wait_ms = MAX(wait_ms, *other);
	return wait_ms;
}
