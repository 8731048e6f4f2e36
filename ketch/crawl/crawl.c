#include "ketch/crawl/crawl.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "ketch/crawl/steps.h"
#include "ketch/loop/task.h"
#include "ketch/ops/pages/cache.h"
#include "ketch/policy/secrets.h"

#define TASKS_MAX 256
#define SPARE_TASKS 32 /* go on fetching while others wait for their bookmarks' commit */

void crawl_options_release(struct crawl_options *options)
{
	strlist_release(&options->allow);
	strlist_release(&options->deny);
}

bool crawl_open(struct crawl *crawl, struct client *client, const struct crawl_options *options,
		struct error *err)
{
	*crawl = (struct crawl){ client, options };
	frontier_init(&crawl->ledger.frontier);
	if (options->shard.count && !options->sitemap)
		return fail(
			err, ERROR_VALIDATION,
			"--shard divides the URLs of a sitemap, since shards cannot share the links that they find; add --sitemap");
	if (!client_locate(client, options->seed, &crawl->seed, NULL, err))
		return false;
	secrets_add_credentials(crawl->seed.credentials);
	client->is_crawling = true;
	client->cache_use = options->cache_use;
	return scope_init(&crawl->ledger.scope, crawl->seed.host, &options->allow, &options->deny,
			  err);
}

void crawl_release(struct crawl *crawl)
{
	url_release(&crawl->seed);
	ledger_release(&crawl->ledger);
	error_release(&crawl->sitemap_failure);
	error_release(&crawl->halt);
	error_release(&crawl->fatal);
}

bool crawl_has_room(const struct crawl *crawl, int64_t under_way)
{
	return !crawl->options->max_pages ||
	       ledger_pages(&crawl->ledger) + under_way < crawl->options->max_pages;
}

bool crawl_address(const struct crawl *crawl, const char *text, struct url *url, struct error *err)
{
	if (!url_parse(url, text, err))
		return false;
	if (!url->credentials && strcmp(url->origin, crawl->seed.origin) == 0)
		url->credentials = xstrdup_optional(crawl->seed.credentials);
	return true;
}

bool crawl_locate(const struct crawl *crawl, const char *link, struct url *url)
{
	AUTO(error) struct error ignored = { 0 };

	if (!client_locate(crawl->client, link, url, NULL, &ignored))
		return false;
	url_normalize(url);
	return true;
}

bool crawl_wants(struct crawl *crawl, const struct url *url)
{
	if (!scope_admits(&crawl->ledger.scope, url) || url_names_media(url))
		return false;
	if (!strstr(url->text, "%5Bredacted%5D"))
		return true;
	crawl->redacted++;
	return false;
}

bool crawl_report(struct crawl *crawl, const char *url, const struct error *cause,
		  struct error *err)
{
	AUTO(error) struct error shown = error_copy(cause);
	AUTO_FREE char *shown_url = xstrdup(url);

	if (!task_check(err))
		return false;
	secrets_redact_string(&shown.message);
	secrets_redact_string(&shown_url);
	crawl->observer.failure(crawl->observer.arg, shown_url, &shown);
	return true;
}

bool crawl_halts_at(struct crawl *crawl, struct place *place, const struct error *cause)
{
	AUTO_FREE char *home = xasprintf("%s/", crawl->ledger.home ?: crawl->seed.origin);

	if (cause->extent < (span_starts(span_of(place->url), home) ? EXTENT_SITE : EXTENT_RUN))
		return false;
	if (!crawl->halt.kind)
		crawl->halt = error_copy(cause);
	place->is_waiting = true;
	return true;
}

static bool seed(struct crawl *crawl, struct error *err)
{
	struct ledger *ledger = &crawl->ledger;

	if (ledger->is_seeded)
		return true;
	if (crawl->options->sitemap) {
		if (!seed_from_sitemaps(crawl, err))
			return false;
	} else {
		url_normalize(&crawl->seed);
		if (!scope_denies(&ledger->scope, &crawl->seed))
			ledger_find(ledger, crawl->seed.text, (struct trail){ LEAD_SEED });
	}
	ledger_mark_seeded(ledger);
	return crawl->observer.progress(crawl->observer.arg, err);
}

static int64_t concurrency_of(const struct crawl *crawl)
{
	return MIN(crawl->options->concurrency, TASKS_MAX);
}

static struct place *next_place(const struct crawl *crawl)
{
	if (crawl->halt.kind || crawl->visiting - crawl->tagging >= concurrency_of(crawl))
		return NULL;
	return crawl_has_room(crawl, crawl->visiting) ? frontier_next(&crawl->ledger.frontier)
						      : NULL;
}

static bool visit(struct crawl *crawl, struct place *place, struct error *err)
{
	frontier_take(&crawl->ledger.frontier, place);
	crawl->visiting++;

	bool visited = (place->trail.lead == LEAD_SITEMAP_FILE ? visit_sitemap
							       : visit_page)(crawl, place, err);

	crawl->visiting--;
	task_announce(crawl);
	return visited && crawl->observer.progress(crawl->observer.arg, err);
}

static bool is_over(const struct crawl *crawl)
{
	return crawl->fatal.kind || (!crawl->visiting && !next_place(crawl));
}

static void work(void *arg)
{
	struct crawl *crawl = arg;
	AUTO(error) struct error err = { 0 };

	while (!is_over(crawl)) {
		struct place *place = next_place(crawl);

		if (place ? task_check(&err) && visit(crawl, place, &err)
			  : task_wait((struct wait){ .topic = crawl }, &err))
			continue;
		if (!crawl->fatal.kind)
			crawl->fatal = TAKE(err);
		task_announce(crawl);
	}
}

static void work_side_by_side(struct crawl *crawl)
{
	const struct tagger *tagger = crawl->options->tagger;
	size_t count = (size_t)concurrency_of(crawl) + (tagger && tagger->tag ? SPARE_TASKS : 0);
	struct task *tasks[TASKS_MAX + SPARE_TASKS];

	for (size_t i = 0; i < count; i++)
		tasks[i] = task_start(work, crawl);
	while (!is_over(crawl))
		task_suspend((struct wait){ .topic = crawl });
	for (size_t i = 0; crawl->fatal.kind && i < count; i++)
		task_cancel(tasks[i], "the crawl has ended");
	for (size_t i = 0; i < count; i++)
		task_join(tasks[i]);
}

/* Nothing is left out silently. */
static struct strlist shortfalls(const struct crawl *crawl, int64_t started_at_ms)
{
	const struct ledger *ledger = &crawl->ledger;
	struct strlist notes = { 0 };

	if (crawl->traps)
		strlist_addf(
			&notes,
			"skipped %" PRId64
			" URL(s) that look endless, such as a calendar or a path that repeats itself; crawl from one of them to go further",
			crawl->traps);
	if (crawl->strays)
		strlist_addf(&notes,
			     "left out %" PRId64
			     " sitemap URL(s) on other hosts than %s; give a seed on their host",
			     crawl->strays, ledger->scope.hosts.items[0]);
	if (crawl->redacted)
		strlist_addf(
			&notes,
			"left out %" PRId64
			" link(s) that hold a cookie's value or another secret; remove that cookie from the file if it is no secret",
			crawl->redacted);
	if (ledger->is_full)
		strlist_add(
			&notes,
			"the crawl met more than the limit of 1,000,000 URLs or 256 MiB of them, and left out the rest; narrow it with --allow or --deny");
	if (cache_has_evicted_since(started_at_ms))
		strlist_add(
			&notes,
			"the crawl outgrew the cache, so some of its pages are no longer there; raise config cache_max_size");
	if (!crawl->fatal.kind && !crawl->halt.kind && !ledger_pages(ledger) &&
	    !ledger->counts[OUTCOME_FAILED] &&
	    crawl->options->allow.count + crawl->options->deny.count)
		strlist_add(&notes, "no page passed the allow and deny filters");
	return notes;
}

bool crawl_run(struct crawl *crawl, const struct crawl_observer *observer, struct error *err)
{
	int64_t started_at_ms = wall_clock_ms();

	crawl->observer = *observer;
	if (!seed(crawl, err))
		return false;
	work_side_by_side(crawl);

	AUTO(strlist) struct strlist notes = shortfalls(crawl, started_at_ms);

	for (size_t i = 0; i < notes.count; i++)
		observer->warning(observer->arg, notes.items[i]);
	if (crawl->fatal.kind || crawl->halt.kind)
		return fail_as(err, crawl->fatal.kind ? &crawl->fatal : &crawl->halt);

	if (crawl->sitemap_failure.kind && !crawl->has_read_sitemap)
		return fail_as(err, &crawl->sitemap_failure);
	return true;
}
