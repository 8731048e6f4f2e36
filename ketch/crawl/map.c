#include "ketch/crawl/map.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/packed.h"
#include "ipc/site.h"
#include "ketch/crawl/account.h"
#include "ketch/crawl/steps.h"
#include "ketch/log/console.h"
#include "ketch/loop/task.h"
#include "ketch/ops/net/robots.h"
#include "ketch/ops/search/findings.h"
#include "ketch/supervisor/parser.h"

#define FAILURES_NAMED_MAX 5
#define ENTRY_OVERHEAD_BYTES 24

struct mapping {
	struct map *map;
	const struct map_request *request;
	int64_t failures;
};

void map_release(struct map *map)
{
	crawl_release(&map->crawl);
	free(map->shown);
	strlist_release(&map->warnings);
	error_release(&map->first_failure);
	error_release(&map->outcome);
}

static bool on_page(void *arg, struct scrape_result *page, enum lead lead, struct error *err)
{
	struct map *map = ((struct mapping *)arg)->map;
	struct place *place = frontier_find(&map->crawl.ledger.frontier, page->url);

	if (place && !place->title)
		place->title = TAKE(page->page.doc.title);
	return true;
}

static void on_failure(void *arg, const struct place *place, const struct error *cause)
{
	struct mapping *mapping = arg;
	AUTO_FREE char *why = account_cause(place->url, cause->message);

	if (!mapping->failures)
		mapping->map->first_failure = error_copy(cause);
	if (++mapping->failures <= FAILURES_NAMED_MAX)
		strlist_addf(&mapping->map->warnings, "%s: %s", place->url, why);
}

static void on_warning(void *arg, const char *message)
{
	struct map *map = ((struct mapping *)arg)->map;

	if (!strlist_contains(&map->warnings, message))
		strlist_add(&map->warnings, message);
}

static bool on_progress(void *arg, struct error *err)
{
	const struct ledger *ledger = &((struct mapping *)arg)->map->crawl.ledger;

	console_progress("%" PRId64 " URLs", ledger_pages(ledger) + ledger_queued(ledger));
	return true;
}

static void explore(void *arg)
{
	struct mapping *mapping = arg;
	struct map *map = mapping->map;
	struct crawl_observer observer = { on_page, on_failure, on_warning, on_progress, mapping };

	if (mapping->request->time_limit_ms)
		task_cancel_at(monotonic_ms() + mapping->request->time_limit_ms,
			       "the map's time is up");
	if (crawl_run(&map->crawl, &observer, &map->outcome))
		error_release(&map->outcome);
}

/* The crawl has asked robots.txt only about the pages that it fetched. */
static bool is_forbidden(struct map *map, const struct place *place)
{
	AUTO(error) struct error cause = { 0 };
	AUTO(url) struct url url = { 0 };
	int64_t crawl_delay_ms;

	return !place_is_finished(place) && crawl_address(&map->crawl, place->url, &url, &cause) &&
	       strcmp(url.origin, map->crawl.ledger.home ?: map->crawl.seed.origin) == 0 &&
	       !robots_check(map->crawl.client, &url, &crawl_delay_ms, &cause) &&
	       cause.refusal == REFUSAL_ROBOTS;
}

static int count_folders(const char *url)
{
	int count = 0;

	for (; *url && *url != '?'; url++)
		count += *url == '/' && url[1];
	return count;
}

/* Pages that were read come first, since they are known to be there, and have titles. */
static int compare_places(const void *first, const void *second)
{
	const struct place *a = *(const struct place *const *)first;
	const struct place *b = *(const struct place *const *)second;

	if (place_is_finished(a) != place_is_finished(b))
		return place_is_finished(a) ? -1 : 1;
	return count_folders(a->url) - count_folders(b->url) ?: strcmp(a->url, b->url);
}

static bool collect(struct map *map, struct error *err)
{
	const struct frontier *frontier = &map->crawl.ledger.frontier;
	const struct place *place;

	map->shown = xcalloc((size_t)frontier->count + 1, sizeof(struct place *));
	TAILQ_FOREACH(place, &frontier->recent, link)
		if (place->fate < FATE_FAILED && place->trail.lead != LEAD_SITEMAP_FILE)
			map->shown[map->count++] = place;
	for (size_t i = 0; i < map->count; i++) {
		if (!is_forbidden(map, map->shown[i])) {
			map->has_sitemap |= map->shown[i]->trail.lead == LEAD_SITEMAP;
			map->shown[map->total++] = map->shown[i];
		}
		if (!task_breathe(err))
			return false;
	}
	if (map->total < map->count)
		strlist_addf(&map->warnings, "left out %zu URL(s) that robots.txt forbids",
			     map->count - map->total);
	map->count = map->total;
	sort_array(map->shown, map->count, sizeof(struct place *), compare_places);
	return true;
}

/* All that lies before the end of the folder is alike in every URL. */
static const char *own_part(const struct map *map, const char *url)
{
	const char *path = strchr(strstr(url, "//") + 2, '/');

	return path + MIN(strlen(map->crawl.ledger.scope.folder), strlen(path));
}

static bool rank(struct map *map, const char *query, struct error *err)
{
	AUTO(url_rank_request) struct url_rank_request request = { xstrdup(query) };
	AUTO(url_ranking) struct url_ranking ranking = { 0 };
	AUTO_FREE const struct place **all = TAKE(map->shown);
	size_t count = TAKE(map->count);
	int64_t place;

	for (size_t i = 0; i < count; i++) {
		packed_add(&request.rows, own_part(map, all[i]->url));
		packed_add(&request.rows, all[i]->title);
	}
	if (!parser_call(&extract_parser,
			 &(struct request){ &url_rank_request_type, &request, &url_ranking_type },
			 &ranking, err))
		return fail_within(err, "cannot rank the URLs");
	map->shown = xcalloc(count + 1, sizeof(struct place *));
	for (struct span rest = buf_span(&ranking.order);
	     map->count < count && packed_next_number(&rest, &place) && (size_t)place < count;)
		map->shown[map->count++] = all[place];
	if (!map->count)
		return fail(
			err, ERROR_NOT_FOUND,
			"none of the %zu URLs has such a word in its path or title; try other words",
			count);
	map->total = map->count;
	return true;
}

static bool conclude(struct map *map, int64_t failures, struct error *err)
{
	const struct error *outcome = &map->outcome;

	if (!map->count && (outcome->kind || map->first_failure.kind))
		return fail_as(err, outcome->kind ? outcome : &map->first_failure);
	if (!map->count)
		return fail(err, ERROR_NOT_FOUND, "found no page there that passes the filters");
	if (failures > FAILURES_NAMED_MAX)
		strlist_addf(&map->warnings, "%" PRId64 " more URL(s) failed",
			     failures - FAILURES_NAMED_MAX);
	if (outcome->kind)
		strlist_add(&map->warnings, outcome->message);
	map->stopped = map->crawl.stopped;
	return true;
}

bool map_run(struct map *map, struct client *client, const struct map_request *request,
	     struct error *err)
{
	struct crawl_options *options = request->crawl;
	struct mapping mapping = { map, request };

	options->keeps_to_folder = true;
	options->trusts_lists = !request->follows_links;
	if (request->limit && !request->query)
		options->max_pages = MIN(options->max_pages ?: INT64_MAX, request->limit);
	if ((request->query && !query_check(&(struct query){ request->query }, err)) ||
	    !crawl_open(&map->crawl, client, options, err))
		return false;
	/* Every URL is to be shown, and so would have to fit in memory anyway. */
	map->crawl.ledger.frontier.memory_max = 0;
	task_join(task_start(explore, &mapping));
	console_clear_progress();
	if (!task_check(err) || !collect(map, err) || !conclude(map, mapping.failures, err) ||
	    (request->query && !rank(map, request->query, err)))
		return false;
	map->count = MIN(map->count, (size_t)(request->limit ?: INT64_MAX));
	return true;
}

json_object *map_facts(const struct map *map)
{
	const struct ledger *ledger = &map->crawl.ledger;
	AUTO_FREE char *root = crawl_root(&map->crawl);
	AUTO(strlist) struct strlist sources = { 0 };
	json_object *facts = json_new_object();

	if (map->crawl.has_llms_txt)
		strlist_add(&sources, "llms.txt");
	if (map->has_sitemap)
		strlist_add(&sources, "sitemap");
	if (!map->crawl.reads_only_lists)
		strlist_add(&sources, "links");
	json_put_string(facts, "root", root);
	json_put(facts, "sources", json_new_strings(&sources));
	json_put_int(facts, "total", (int64_t)map->total);
	if (ledger->frontier.counts[FATE_FAILED])
		json_put_int(facts, "failed", ledger->frontier.counts[FATE_FAILED]);
	json_put_optional(facts, "stopped", map->stopped);
	return facts;
}

json_object *map_urls(const struct map *map, size_t max_bytes)
{
	json_object *urls = json_new_array();
	size_t bytes = 0;

	for (size_t i = 0; i < map->count; i++) {
		const struct place *place = map->shown[i];
		AUTO_FREE char *url = xstrdup(place->url), *title = xstrdup(place->title ?: "");
		AUTO(json) json_object *entry = json_new_object();

		bytes += strlen(url) + strlen(title) + ENTRY_OVERHEAD_BYTES;
		if (i && bytes > max_bytes)
			break;
		secrets_redact_string(&url);
		secrets_redact_string(&title);
		json_put_string(entry, "url", url);
		json_put_optional(entry, "title", title);
		json_append(urls, json_copy_safe(entry));
	}
	return urls;
}
