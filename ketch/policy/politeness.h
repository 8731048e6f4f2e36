/* How ketch behaves towards the hosts that it asks: its pace, and whom it says that it works for.
 */
#pragma once

#include "ketch/config/config.h"
#include "ketch/policy/pace.h"

enum robots_mode { ROBOTS_OFF, ROBOTS_CRAWL, ROBOTS_ALWAYS, ROBOTS_STRICT };

/* With config `polite` applied. */
struct politeness {
	enum robots_mode robots;
	struct pace_rules pace;
	const char *contact, *info_url; /* the config's; either may be NULL */
};

struct politeness politeness_of(const struct config *config);

/* A copy of the headers that names the operator, in User-Agent and in From. */
struct strlist politeness_sign(const struct politeness *politeness, const struct strlist *headers);
