#include "workers/browser/settling.h"

#include "base/clock.h"

#define QUIET_MS 50
/* For this long a page must be wholly at rest. Some never are, because they poll or animate. */
#define PATIENCE_MS (5 * SECOND_MS)
/* A page with this much text is not waiting to show its content. */
#define AMPLE_CHARS 500
#define SHORT_TIMER_MS SECOND_MS

static int64_t number(json_object *report, const char *key)
{
	return json_object_get_int64(json_member(report, key));
}

static bool is_at_rest(json_object *report, const struct traffic *traffic, int64_t now_ms)
{
	int64_t chars = number(report, "chars");

	return chars > 0 && number(report, "loaded") && number(report, "stillMs") >= QUIET_MS &&
	       number(report, "shortestTimerMs") >
		       (chars < AMPLE_CHARS ? PATIENCE_MS : SHORT_TIMER_MS) &&
	       !traffic->open && now_ms - traffic->stirred_ms >= QUIET_MS;
}

enum settling settling_of(json_object *report, const struct traffic *traffic)
{
	int64_t now_ms = monotonic_ms();

	if (!traffic->document_ms)
		return STILL_BUSY;
	if (now_ms - traffic->document_ms < PATIENCE_MS)
		return is_at_rest(report, traffic, now_ms) ? SETTLED : STILL_BUSY;
	if (traffic->open_news)
		return number(report, "chars") >= AMPLE_CHARS && number(report, "parsed")
			       ? GOOD_ENOUGH
			       : STILL_BUSY;
	/* What came last gets its time to be shown. */
	return now_ms - traffic->news_ms >= 5 * QUIET_MS ? SETTLED : STILL_BUSY;
}
