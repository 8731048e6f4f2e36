#include "workers/browser/settling.h"

#include "base/clock.h"

/* Counted, and not timed: on a busy machine time passes in which the page has not run. */
#define CALM_LOOKS 3
#define LAST_NEWS_MS 250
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

	return chars > 0 && number(report, "loaded") && !number(report, "changed") &&
	       number(report, "shortestTimerMs") >
		       (chars < AMPLE_CHARS ? PATIENCE_MS : SHORT_TIMER_MS) &&
	       !traffic->open && !traffic->awaited.count &&
	       now_ms - traffic->stirred_ms >= LOOK_EVERY_MS;
}

enum settling settling_of(json_object *report, const struct traffic *traffic, int *calm_looks)
{
	bool has_ample_text = number(report, "chars") >= AMPLE_CHARS;
	/* A page with little text may only now have got the script that is to fill it. */
	int64_t since_ms = has_ample_text ? traffic->document_ms : traffic->news_ms;
	int64_t now_ms = monotonic_ms();

	*calm_looks = is_at_rest(report, traffic, now_ms) ? *calm_looks + 1 : 0;
	if (!traffic->document_ms)
		return STILL_BUSY;
	if (now_ms - since_ms < PATIENCE_MS)
		return *calm_looks >= CALM_LOOKS ? SETTLED : STILL_BUSY;
	if (traffic->open_news)
		return has_ample_text && number(report, "parsed") ? GOOD_ENOUGH : STILL_BUSY;
	/* What came last gets its time to be shown. */
	return now_ms - traffic->news_ms >= LAST_NEWS_MS ? SETTLED : STILL_BUSY;
}
