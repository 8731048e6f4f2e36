/* Time in milliseconds: monotonic for deadlines, the wall clock for what is stored or shown. */
#pragma once

#include "base/span.h"

#define SECOND_MS ((int64_t)1000)
#define MINUTE_MS (60 * SECOND_MS)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)
#define NO_DEADLINE INT64_MAX

int64_t monotonic_ms(void);
int64_t wall_clock_ms(void);

/* RFC 3339 in UTC, to the second. */
char *timestamp_text(int64_t wall_ms);

/* RFC 3339 in the local zone, to the millisecond. */
char *local_timestamp_text(int64_t wall_ms);

/* Reads RFC 3339 in any zone, and drops a fraction of a second. */
MUST_CHECK bool timestamp_parse(const char *text, int64_t *wall_ms);

/* Reads a date as HTTP writes it. `text` may be NULL. */
bool http_date_parse(const char *text, int64_t *seconds);
