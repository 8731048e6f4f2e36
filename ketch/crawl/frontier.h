/*
 * Every URL that a crawl has met, and the order in which to visit them. Each has exactly one fate,
 * and only frontier_move() changes it, so the counts of the fates always add up.
 */
#pragma once

#include <sys/queue.h>

#include "base/error.h"

#define FRONTIER_URLS_MAX 1000000
#define FRONTIER_MAX_BYTES (256 * MIB)

/* How a URL was found. LEAD_SITEMAP_FILE is no page, but a sitemap. */
enum lead { LEAD_SEED, LEAD_LINK, LEAD_SITEMAP, LEAD_SITEMAP_FILE, LEAD_LLMS_TXT };

enum fate {
	/* Unvisited. */
	FATE_QUEUED,
	FATE_TOO_DEEP,
	FATE_VISITING,
	/* Read, in the order of enum novelty. */
	FATE_NEW,
	FATE_CHANGED,
	FATE_UNCHANGED,

	FATE_FAILED,
	FATE_SITEMAP_READ, /* and so it is no URL of the site's pages */
	/* Skipped. */
	FATE_ROBOTS,
	FATE_FILTERED,
	FATE_NO_TEXT,
	FATE_TRAP,
	FATE_ACTION,
	FATE_SECRET,
	FATE_REDIRECT,
	FATE_DUPLICATE,
	FATE_OFF_SITE,
	FATE_OTHER_SHARD,
	FATE_OFF_FOLDER,
	FATE_SOURCE,
	FATE_UNRECORDED, /* in a journal of release 1.0, which kept no reasons */
	FATE_COUNT
};

#define FATE_FIRST_SKIP FATE_ROBOTS

/* Why a page's links have to be followed again. */
enum link_debt {
	DEBT_NONE,
	DEBT_SHORTER_TRAIL, /* was found to the page afterwards, so its links are nearer too */
	DEBT_UNREAD, /* its text was cached without them, and the site would not give it again */
};

/* Indexed by their enums, and ended by NULL. */
extern const char *const lead_names[], *const fate_names[], *const debt_names[];

/* The way to a URL. */
struct trail {
	enum lead lead;
	int depth;
	int streak;		  /* of look-alike URLs, or of sitemaps within sitemaps */
	uint32_t parent_shape;	  /* see traps.h */
	const struct place *from; /* the page or sitemap that lists it; may be NULL */
};

struct place {
	const char *identity; /* see spelling.h */
	const char *url;      /* as it was first met, and will be sent */
	struct trail trail;
	enum fate fate;
	enum error_kind failure_kind;
	char *failure; /* with FATE_FAILED, unless the journal does not tell */
	char *title;   /* in a map, where it is known */
	enum link_debt debt;
	bool is_waiting; /* for another place, so nobody may wait for this one */
	bool goes_first; /* for a place that waits, so it may not let a third go first in turn */
	TAILQ_ENTRY(place) link;
};

TAILQ_HEAD(places, place);

struct frontier {
	void *root;
	int max_depth;
	struct places **by_depth; /* what is queued */
	size_t depths, depths_capacity, least_depth;
	struct places sitemaps, failed, actions;
	int64_t counts[FATE_COUNT];
	int64_t count, bytes;
};

void frontier_init(struct frontier *frontier, int max_depth);
void frontier_release(struct frontier *frontier);

/* Under any spelling that has the same identity. */
struct place *frontier_find(const struct frontier *frontier, const char *url);

/* Queues a URL that is not there yet. */
struct place *frontier_add(struct frontier *frontier, const char *url, struct trail trail);

/* FATE_QUEUED stands for FATE_TOO_DEEP as well. */
void frontier_move(struct frontier *frontier, struct place *place, enum fate fate);
void frontier_set_trail(struct frontier *frontier, struct place *place, struct trail trail);

/* The shallowest place that is queued, or NULL. */
struct place *frontier_next(struct frontier *frontier);

static inline bool place_is_finished(const struct place *place)
{
	return place->fate > FATE_VISITING;
}

/* NULL if no page or sitemap is known to list it. */
static inline const char *place_referrer(const struct place *place)
{
	return place->trail.from ? place->trail.from->url : NULL;
}
