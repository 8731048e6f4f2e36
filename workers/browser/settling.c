#include "workers/browser/settling.h"

#include "base/clock.h"

#define CALM_LOOKS 3
/* After the last news: for a page that has its text, and for one that may be waiting for it. */
#define FEW_LOOKS 10
#define MANY_LOOKS 40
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

enum settling settling_of(json_object *report, const struct traffic *traffic, struct looks *looks)
{
	bool has_ample_text = number(report, "chars") >= AMPLE_CHARS;
	/* A page with little text may only now have got the script that is to fill it. */
	int64_t since_ms = has_ample_text ? traffic->document_ms : traffic->news_ms;
	int64_t now_ms = monotonic_ms();

	looks->calm = is_at_rest(report, traffic, now_ms) ? looks->calm + 1 : 0;
	looks->since_news = looks->news_ms == traffic->news_ms ? looks->since_news + 1 : 0;
	looks->news_ms = traffic->news_ms;
	if (!traffic->document_ms)
		return STILL_BUSY;
	if (now_ms - since_ms < PATIENCE_MS)
		return looks->calm >= CALM_LOOKS ? SETTLED : STILL_BUSY;
	if (traffic->open_news)
		return has_ample_text && number(report, "parsed") ? GOOD_ENOUGH : STILL_BUSY;
	/* What came last gets its time to be shown. */
	return looks->since_news >= (has_ample_text ? FEW_LOOKS : MANY_LOOKS) ? SETTLED
									      : STILL_BUSY;
}
