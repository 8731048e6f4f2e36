#include "ketch/crawl/frontier.h"

#include <search.h>

#include "base/alloc.h"
#include "ketch/crawl/spelling.h"

const char *const lead_names[] = { "seed", "link", "sitemap", "sitemap-file", "llms.txt", NULL };

const char *const debt_names[] = { "none", "shorter-trail", "unread", NULL };

const char *const fate_names[] = {
	[FATE_QUEUED] = "queued",	  [FATE_TOO_DEEP] = "too_deep",
	[FATE_VISITING] = "visiting",	  [FATE_NEW] = "new",
	[FATE_CHANGED] = "changed",	  [FATE_UNCHANGED] = "unchanged",
	[FATE_FAILED] = "errors",	  [FATE_SITEMAP_READ] = "sitemap",
	[FATE_ROBOTS] = "robots",	  [FATE_FILTERED] = "filtered",
	[FATE_NO_TEXT] = "no_text",	  [FATE_TRAP] = "trap",
	[FATE_ACTION] = "action",	  [FATE_SECRET] = "secret",
	[FATE_REDIRECT] = "redirect",	  [FATE_DUPLICATE] = "duplicate",
	[FATE_OFF_SITE] = "off_site",	  [FATE_OTHER_SHARD] = "other_shard",
	[FATE_OFF_FOLDER] = "off_folder", [FATE_SOURCE] = "source_listing",
	[FATE_UNRECORDED] = "unrecorded", [FATE_COUNT] = NULL,
};

void frontier_init(struct frontier *frontier, int max_depth)
{
	*frontier = (struct frontier){ .max_depth = max_depth };
	TAILQ_INIT(&frontier->sitemaps);
	TAILQ_INIT(&frontier->failed);
	TAILQ_INIT(&frontier->actions);
}

static void place_free(void *place)
{
	free(((struct place *)place)->failure);
	free(((struct place *)place)->title);
	free(place);
}

void frontier_release(struct frontier *frontier)
{
	tdestroy(frontier->root, place_free);
	for (size_t i = 0; i < frontier->depths; i++)
		free(frontier->by_depth[i]);
	free(frontier->by_depth);
	frontier_init(frontier, 0);
}

static int compare_places(const void *a, const void *b)
{
	return strcmp(((const struct place *)a)->identity, ((const struct place *)b)->identity);
}

struct place *frontier_find(const struct frontier *frontier, const char *url)
{
	AUTO_FREE char *identity = spelling_identity(url);
	struct place **found =
		tfind(&(struct place){ identity ?: url }, &frontier->root, compare_places);

	return found ? *found : NULL;
}

static struct places *queue_at(struct frontier *frontier, size_t depth)
{
	for (; frontier->depths <= depth; frontier->depths++) {
		struct places *queue = xmalloc(sizeof(*queue));

		TAILQ_INIT(queue);
		frontier->by_depth = xgrow(frontier->by_depth, &frontier->depths_capacity,
					   frontier->depths, sizeof(struct places *));
		frontier->by_depth[frontier->depths] = queue;
	}
	frontier->least_depth = MIN(frontier->least_depth, depth);
	return frontier->by_depth[depth];
}

/* NULL for a fate whose places need not be found again. */
static struct places *list_of(struct frontier *frontier, const struct place *place)
{
	if (place->fate == FATE_QUEUED && place->trail.lead == LEAD_SITEMAP_FILE)
		return &frontier->sitemaps;
	if (place->fate == FATE_QUEUED)
		return queue_at(frontier, (size_t)place->trail.depth);
	if (place->fate == FATE_ACTION)
		return &frontier->actions;
	return place->fate == FATE_FAILED ? &frontier->failed : NULL;
}

static void enter(struct frontier *frontier, struct place *place, enum fate fate)
{
	if (fate == FATE_QUEUED || fate == FATE_TOO_DEEP)
		fate = place->trail.depth > frontier->max_depth ? FATE_TOO_DEEP : FATE_QUEUED;
	place->fate = fate;
	frontier->counts[fate]++;

	struct places *list = list_of(frontier, place);

	if (list)
		TAILQ_INSERT_TAIL(list, place, link);
}

static void leave(struct frontier *frontier, struct place *place)
{
	struct places *list = list_of(frontier, place);

	frontier->counts[place->fate]--;
	if (list)
		TAILQ_REMOVE(list, place, link);
}

struct place *frontier_add(struct frontier *frontier, const char *url, struct trail trail)
{
	AUTO_FREE char *identity = spelling_identity(url);
	size_t url_size = strlen(url) + 1, identity_size = identity ? strlen(identity) + 1 : 0;
	struct place *place = xmalloc(sizeof(*place) + url_size + identity_size);
	char *text = memcpy(place + 1, url, url_size);

	*place = (struct place){ identity ? memcpy(text + url_size, identity, identity_size) : text,
				 text, trail };
	if (!tsearch(place, &frontier->root, compare_places))
		out_of_memory();
	frontier->count++;
	frontier->bytes += (int64_t)(url_size + identity_size);
	enter(frontier, place, FATE_QUEUED);
	return place;
}

void frontier_move(struct frontier *frontier, struct place *place, enum fate fate)
{
	leave(frontier, place);
	free(TAKE(place->failure));
	enter(frontier, place, fate);
}

void frontier_set_trail(struct frontier *frontier, struct place *place, struct trail trail)
{
	leave(frontier, place);
	place->trail = trail;
	enter(frontier, place, place->fate);
}

struct place *frontier_next(struct frontier *frontier)
{
	struct place *next = NULL;

	while (frontier->least_depth < frontier->depths &&
	       !(next = TAILQ_FIRST(frontier->by_depth[frontier->least_depth])))
		frontier->least_depth++;
	/* Pages before further sitemaps, so that a crawl of a few pages reads few of them. */
	if ((!next || next->trail.depth > 0) && !TAILQ_EMPTY(&frontier->sitemaps))
		return TAILQ_FIRST(&frontier->sitemaps);
	return next;
}
