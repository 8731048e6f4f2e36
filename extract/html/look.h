/* How a reader sees an element, where its styles and classes say more than its tag. */
#pragma once

#include <stdint.h>

enum look {
	LOOK_BOLD = 1 << 0,
	LOOK_ITALIC = 1 << 1,
	LOOK_STRUCK = 1 << 2,
	LOOK_RAISED = 1 << 3,
	LOOK_LOWERED = 1 << 4,
	LOOK_NOT_BOLD = 1 << 5,
	LOOK_NOT_ITALIC = 1 << 6,
	LOOK_CHANGED = 1 << 7, /* in code: perhaps a line that was added or removed */
};

#define LOOK_ALL 0xFF

/* The kinds of note that GFM knows. */
enum alert { ALERT_NONE, ALERT_NOTE, ALERT_TIP, ALERT_IMPORTANT, ALERT_WARNING, ALERT_CAUTION };
