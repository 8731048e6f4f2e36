/* Gets Chrome for Testing's headless shell, and keeps one copy of it in the cache folder. */
#pragma once

#include "ketch/ops/net/client.h"

struct edition {
	char *version;
	struct url archive;
};

void edition_release(struct edition *edition);
DEFINE_AUTO_RELEASE(edition)

/* The stable one for this processor. */
MUST_CHECK bool browser_find_edition(struct client *client, struct edition *edition,
				     struct error *err);

/* Returns the executable's path, or NULL. An earlier copy stays unless the new one is whole. */
char *browser_install(struct client *client, const struct edition *edition, struct error *err);
