/* When a page is done. */
#pragma once

#include "workers/browser/traffic.h"

enum settling {
	STILL_BUSY,
	SETTLED,
	GOOD_ENOUGH, /* it has text, but something that it asked for has yet to come */
};

/* `report` is what watch.js says of the page. */
enum settling settling_of(json_object *report, const struct traffic *traffic);
