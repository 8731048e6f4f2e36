/* When a page is done. */
#pragma once

#include "workers/browser/traffic.h"

#define LOOK_EVERY_MS 25

enum settling {
	STILL_BUSY,
	SETTLED,
	GOOD_ENOUGH, /* it has text, but something that it asked for has yet to come */
};

/* `report` is what watch.js says of the page. Keeps count of the calm looks in a row. */
enum settling settling_of(json_object *report, const struct traffic *traffic, int *calm_looks);
