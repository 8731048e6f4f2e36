/* Every URL that a crawl has met, and the order in which to visit them. */
#pragma once

#include <sys/queue.h>

#include "base/common.h"

#define FRONTIER_URLS_MAX 1000000
#define FRONTIER_MAX_BYTES (256 * MIB)

/* How a URL was found. The last is no page, but a sitemap that is yet to be read. */
enum lead { LEAD_SEED, LEAD_LINK, LEAD_SITEMAP, LEAD_SITEMAP_FILE };

/* Indexed by enum lead, and ended by NULL. */
extern const char *const lead_names[];

/* The way to a URL. */
struct trail {
	enum lead lead;
	int depth;
	int streak;	       /* of look-alike URLs, or of sitemaps within sitemaps */
	uint32_t parent_shape; /* see traps.h */
};

struct place {
	const char *url;
	struct trail trail;
	enum { PLACE_QUEUED, PLACE_TAKEN, PLACE_DONE } state;
	bool is_waiting; /* for another place, so nobody may wait for this one */
	bool goes_first; /* for a place that waits, so it may not let a third go first in turn */
	TAILQ_ENTRY(place) link;
};

TAILQ_HEAD(places, place);

struct frontier {
	void *root;
	/* Two depths are visited at once, and the deeper of them finds links for a third. */
	struct places by_depth[3];
	struct places sitemaps, taken;
	int64_t count, unfinished, bytes;
};

void frontier_init(struct frontier *frontier);
void frontier_release(struct frontier *frontier);

struct place *frontier_find(const struct frontier *frontier, const char *url);

/* Queues a URL that is not there yet. NULL if the frontier is full. */
struct place *frontier_add(struct frontier *frontier, const char *url, struct trail trail);

/* Gives a queued place the trail if that is shorter than its own, and then returns true. */
bool frontier_shorten(struct frontier *frontier, struct place *place, struct trail trail);

/* The place to visit next, or NULL if a visit under way could still shorten its trail. */
struct place *frontier_next(const struct frontier *frontier);

void frontier_take(struct frontier *frontier, struct place *place);
void frontier_finish(struct frontier *frontier, struct place *place);
