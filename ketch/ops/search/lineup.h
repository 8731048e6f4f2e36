/* Which search providers are asked, and in what order. */
#pragma once

#include "ketch/ops/api/api.h"

struct lineup {
	struct api_call *calls;
	size_t count, capacity;
	struct strlist skipped;	 /* why each of config search_order that cannot run is left out */
	const char *searxng_url; /* set beforehand, or NULL */
};

void lineup_release(struct lineup *lineup);
DEFINE_AUTO_RELEASE(lineup)

/* Fails for an unknown name, and for a provider that lacks its key or URL. */
MUST_CHECK bool lineup_add_named(struct lineup *lineup, struct client *client, const char *id,
				 struct error *err);

/* The same for a list. An empty one, or "all", means every provider that can be used. */
MUST_CHECK bool lineup_add_list(struct lineup *lineup, struct client *client,
				const struct strlist *names, struct error *err);

/* The chain of `auto`: config search_order, or by rank with those that are set up first. */
void lineup_add_chain(struct lineup *lineup, const struct config *config);

bool lineup_has_own_order(const struct config *config); /* config search_order is set */

/* Moves those that would miss fewer of the query's filters forward. Equals keep their order. */
void lineup_prefer_able(struct lineup *lineup, const struct config *config,
			const struct query *query);

void lineup_shuffle(struct lineup *lineup);
