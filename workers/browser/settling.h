/* When a page is done. */
#pragma once

#include "workers/browser/traffic.h"

#define LOOK_EVERY_MS 25

enum settling {
	STILL_BUSY,
	SETTLED,
	GOOD_ENOUGH, /* it has text, but something that it asked for has yet to come */
};

/* Counted, and not timed: on a busy machine time passes in which the page has not run. */
struct looks {
	int calm; /* in a row */
	int since_news;
	int64_t news_ms; /* from which those were counted */
};

/* `report` is what watch.js says of the page, at one more look. */
enum settling settling_of(json_object *report, const struct traffic *traffic, struct looks *looks);
