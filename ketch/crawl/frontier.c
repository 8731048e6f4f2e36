#include "ketch/crawl/frontier.h"

#include <search.h>

#include "base/alloc.h"

const char *const lead_names[] = { "seed", "link", "sitemap", "sitemap-file", NULL };

void frontier_init(struct frontier *frontier)
{
	*frontier = (struct frontier){ 0 };
	FOR_EACH(queue, frontier->by_depth)
		TAILQ_INIT(queue);
	TAILQ_INIT(&frontier->sitemaps);
	TAILQ_INIT(&frontier->taken);
}

void frontier_release(struct frontier *frontier)
{
	tdestroy(frontier->root, free);
	frontier_init(frontier);
}

static int compare_places(const void *a, const void *b)
{
	return strcmp(((const struct place *)a)->url, ((const struct place *)b)->url);
}

struct place *frontier_find(const struct frontier *frontier, const char *url)
{
	struct place **found = tfind(&(struct place){ url }, &frontier->root, compare_places);

	return found ? *found : NULL;
}

static struct places *queue_for(struct frontier *frontier, const struct trail *trail)
{
	if (trail->lead == LEAD_SITEMAP_FILE)
		return &frontier->sitemaps;
	return &frontier->by_depth[(size_t)trail->depth % LENGTH(frontier->by_depth)];
}

struct place *frontier_add(struct frontier *frontier, const char *url, struct trail trail)
{
	size_t url_size = strlen(url) + 1;

	if (frontier->count == FRONTIER_URLS_MAX || frontier->bytes > FRONTIER_MAX_BYTES)
		return NULL;

	struct place *place = xmalloc(sizeof(*place) + url_size);

	*place = (struct place){ memcpy(place + 1, url, url_size), trail };
	if (!tsearch(place, &frontier->root, compare_places))
		out_of_memory();
	TAILQ_INSERT_TAIL(queue_for(frontier, &trail), place, link);
	frontier->count++;
	frontier->unfinished++;
	frontier->bytes += (int64_t)url_size;
	return place;
}

bool frontier_shorten(struct frontier *frontier, struct place *place, struct trail trail)
{
	if (place->state != PLACE_QUEUED || trail.depth >= place->trail.depth)
		return false;
	TAILQ_REMOVE(queue_for(frontier, &place->trail), place, link);
	place->trail = trail;
	TAILQ_INSERT_TAIL(queue_for(frontier, &trail), place, link);
	return true;
}

struct place *frontier_next(const struct frontier *frontier)
{
	struct place *next = NULL, *place;

	FOR_EACH(queue, frontier->by_depth) {
		place = TAILQ_FIRST(queue);
		if (place && (!next || place->trail.depth < next->trail.depth))
			next = place;
	}
	/* Pages before further sitemaps, so that a crawl of a few pages reads few of them. */
	if ((!next || next->trail.depth > 0) && !TAILQ_EMPTY(&frontier->sitemaps))
		next = TAILQ_FIRST(&frontier->sitemaps);
	if (!next)
		return NULL;
	TAILQ_FOREACH(place, &frontier->taken, link)
		if (next->trail.depth >
		    place->trail.depth + (place->trail.lead != LEAD_SITEMAP_FILE))
			return NULL;
	return next;
}

void frontier_take(struct frontier *frontier, struct place *place)
{
	assert(place->state == PLACE_QUEUED);
	TAILQ_REMOVE(queue_for(frontier, &place->trail), place, link);
	TAILQ_INSERT_TAIL(&frontier->taken, place, link);
	place->state = PLACE_TAKEN;
}

void frontier_finish(struct frontier *frontier, struct place *place)
{
	if (place->state == PLACE_DONE)
		return;
	if (place->state == PLACE_QUEUED)
		frontier_take(frontier, place);
	TAILQ_REMOVE(&frontier->taken, place, link);
	place->state = PLACE_DONE;
	frontier->unfinished--;
}
