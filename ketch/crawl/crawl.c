#include "ketch/crawl/crawl.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "ketch/crawl/folder.h"
#include "ketch/crawl/paging.h"
#include "ketch/crawl/schedule.h"
#include "ketch/crawl/spelling.h"
#include "ketch/crawl/steps.h"
#include "ketch/loop/task.h"
#include "ketch/ops/browser/browser.h"
#include "ketch/ops/cache/cache.h"
#include "ketch/ops/pages/handle.h"
#include "ketch/options/option.h"
#include "ketch/secrets/secrets.h"

/* One page may be too much for this machine. So many in a row show that the machine is at fault. */
#define LOCAL_FAILURES_MAX 8

void crawl_options_release(struct crawl_options *options)
{
	free(TAKE(options->drop));
	strlist_release(&options->more_seeds);
	strlist_release(&options->allow);
	strlist_release(&options->deny);
}

bool crawl_open(struct crawl *crawl, struct client *client, const struct crawl_options *options,
		struct error *err)
{
	*crawl = (struct crawl){ client, options };
	ledger_init(&crawl->ledger, (int)options->depth,
		    config_number(client->config, "crawl_memory"));
	crawl->ledger.frontier.queues.puts_sitemaps_first = options->trusts_lists;
	crawl->crew.seats = options->concurrency;
	secrets_scope_open(&crawl->secrets);
	if (shard_is_by_url(&options->shard) && !options->sitemap)
		return fail(
			err, ERROR_VALIDATION,
			"%s divides the URLs of a sitemap, since shards cannot share the links that they find; add %s, or divide the seeds with %s host",
			option_name("shard"), option_name("sitemap"), option_name("shard-by"));
	if (!client_locate(client, options->seed, &crawl->seed, NULL, err))
		return false;
	client_note_secrets(client, &crawl->seed);
	client->patience = PATIENCE_LONG;
	client->is_crawling = true;
	client->cache_use = options->cache_use;
	return scope_init(&crawl->ledger.scope, crawl->seed.host, &options->allow, &options->deny,
			  err) &&
	       seeds_check(crawl, err);
}

void crawl_release(struct crawl *crawl)
{
	url_release(&crawl->seed);
	strset_release(&crawl->other_shards_sites);
	ledger_release(&crawl->ledger);
	error_release(&crawl->sitemap_failure);
	error_release(&crawl->site_halt);
	error_release(&crawl->halt);
	error_release(&crawl->fatal);
	secrets_scope_release(&crawl->secrets);
}

char *crawl_root(const struct crawl *crawl)
{
	char *root = xasprintf("%s%s", crawl->ledger.home ?: crawl->seed.origin,
			       crawl->ledger.scope.folder);

	secrets_redact_string(&root);
	return root;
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

void crawl_keep_route(const struct crawl *crawl, struct url *url, struct span route)
{
	if (!is_route(route) || span_is_among(route, "/ ! !/") ||
	    !browser_is_set(crawl->client->config))
		return;

	AUTO_FREE char *page = url->text;
	char *fragment = span_dup(route); /* which may lie in the old one */

	free(url->fragment);
	url->fragment = fragment;
	url->text = xasprintf("%.*s#%s", (int)strcspn(page, "#"), page, url->fragment);
}

bool crawl_locate(const struct crawl *crawl, const char *link, struct url *url)
{
	AUTO(error) struct error ignored = { 0 };

	if (!client_locate(crawl->client, link, url, NULL, &ignored))
		return false;
	spelling_tidy(url);
	return true;
}

/* A redirect may lead to another port or scheme, whose trouble is not the site's. */
static bool hits_every_page(struct crawl *crawl, const struct error *cause)
{
	const char *home = crawl->ledger.home;

	if (cause->trouble == TROUBLE_LOCAL &&
	    ++crawl->local_failures_in_a_row >= LOCAL_FAILURES_MAX)
		return true;
	return cause->extent == EXTENT_RUN ||
	       (cause->extent == EXTENT_SITE && !crawl->options->more_seeds.count &&
		(!home || span_equals(span_of(cause->site), home)));
}

bool crawl_fail(struct crawl *crawl, struct place *place, const struct error *cause,
		struct error *err)
{
	AUTO(error) struct error shown = error_copy(cause);
	AUTO(place_hold) struct place *held = place_hold(place);

	if (!task_check(err))
		return false;
	secrets_redact_string(&shown.message);
	if (hits_every_page(crawl, cause)) {
		struct error *halt =
			cause->extent == EXTENT_SITE ? &crawl->site_halt : &crawl->halt;

		place->queue->is_closed = true;
		if (!halt->kind)
			*halt = TAKE(shown);
		if (!place_is_finished(place))
			frontier_move(&crawl->ledger.frontier, place, FATE_QUEUED);
		return true;
	}
	if (!place_is_finished(place))
		frontier_set_failure(&crawl->ledger.frontier, place, &shown);
	crawl->observer.failure(crawl->observer.arg, place, &shown);
	return true;
}

/* To clear the cache is the obvious cure for a full disk. Eviction would spare the newest page. */
static bool has_lost_its_pages(const struct crawl *crawl)
{
	AUTO_FREE char *handle = handle_of(crawl->ledger.last_read);

	return handle && crawl->options->cache_use != CACHE_BYPASS && handle_is_missing(handle);
}

/* A crawl that is resumed gives its failures another try. */
static bool reopen_failures(struct ledger *ledger, struct error *err)
{
	AUTO(walk) struct walk failures = { &ledger->frontier, WALK_FAILED };

	for (struct place *place; (place = walk_next(&failures));) {
		frontier_move(&ledger->frontier, place, FATE_QUEUED);
		if (!task_breathe(err))
			return false;
	}
	return true;
}

static bool seed(struct crawl *crawl, struct error *err)
{
	struct ledger *ledger = &crawl->ledger;

	if (has_lost_its_pages(crawl)) {
		crawl->observer.warning(crawl->observer.arg,
					"the cache had been cleared, so the crawl started again");
		ledger_start_again(ledger);
	}
	if (!reopen_failures(ledger, err))
		return false;
	if (!ledger->is_seeded) {
		if (!seeds_plant(crawl, err))
			return false;
		ledger->is_seeded = true;
	}
	return crawl->observer.progress(crawl->observer.arg, err);
}

static int64_t under_way(const struct crawl *crawl)
{
	return crawl->crew.seated + crawl->crew.standing;
}

static void visit(struct crawl *crawl, struct place *place)
{
	AUTO(place_hold) struct place *held = place_hold(place);
	AUTO(error) struct error err = { 0 };
	AUTO(secrets_scope) struct secrets_scope secrets = { 0 };
	bool (*step)(struct crawl *, struct place *, struct error *) = visit_page;

	/* What one page has met on its way must not be redacted from the next. */
	secrets_scope_open(&secrets);
	if (place->trail.lead == LEAD_SITEMAP_FILE)
		step = visit_sitemap;
	else if (place_is_finished(place))
		step = revisit_page;
	if (!(task_check(&err) && step(crawl, place, &err) &&
	      crawl->observer.progress(crawl->observer.arg, &err)) &&
	    !crawl->fatal.kind) {
		secrets_redact_string(&err.message);
		crawl->fatal = TAKE(err);
	}
}

static void take_turn(void *crawl, void *job)
{
	struct turn *turn = job;

	visit(crawl, turn->place);
	schedule_end(turn);
}

/* Passes over the places that owe links, of which a further one follows if a pass adds to them. */
struct debtors {
	struct walk walk;
	int64_t incurred; /* by the ledger's count, when the last pass began */
};

/* A shorter trail matters only while something is out of reach. Unread links get one try a run. */
static bool is_debt_due(const struct ledger *ledger, const struct place *place)
{
	return place_is_finished(place) && place->fate != FATE_FAILED &&
	       (place->debt == DEBT_UNREAD ? place->debt_run < ledger->run
					   : ledger->frontier.counts[FATE_TOO_DEEP] > 0);
}

static struct place *next_debtor(struct ledger *ledger, struct debtors *debtors)
{
	for (;;) {
		struct place *place = debtors->walk.frontier ? walk_next(&debtors->walk) : NULL;

		if (place && is_debt_due(ledger, place)) {
			place->debt_run = ledger->run;
			frontier_note_change(&ledger->frontier, place);
			return place;
		}
		if (place)
			continue;
		if (debtors->incurred == ledger->debts_incurred)
			return NULL;
		walk_release(&debtors->walk);
		*debtors = (struct debtors){ { &ledger->frontier, WALK_DEBTS },
					     ledger->debts_incurred };
	}
}

static bool may_begin_visit(struct crawl *crawl)
{
	const struct frontier *frontier = &crawl->ledger.frontier;

	return !crawl->fatal.kind && !frontier->failure.kind && !crawl->halt.kind &&
	       crew_has_room(&crawl->crew) &&
	       (crawl->reads_only_lists || crawl_has_room(crawl, frontier->counts[FATE_VISITING]));
}

static struct place *next_place(struct crawl *crawl, struct debtors *debtors, int64_t *wake_at_ms)
{
	struct frontier *frontier = &crawl->ledger.frontier;

	while (may_begin_visit(crawl)) {
		struct queue *queue = schedule_choose(crawl, wake_at_ms);
		struct place *next = queue ? queues_first(&frontier->queues, queue) : NULL;

		if (next) {
			frontier_move(frontier, next, FATE_VISITING);
			return next;
		}
		if (!queue)
			return under_way(crawl) || frontier->queues.listed_count ||
					       crawl->site_halt.kind
				       ? NULL
				       : next_debtor(&crawl->ledger, debtors);
		paging_refill(frontier, queue);
	}
	return NULL;
}

static void visit_all(struct crawl *crawl)
{
	AUTO(error) struct error cancellation = { 0 };
	struct debtors debtors = { .incurred = crawl->ledger.run ? -1 : 0 };

	while (!crawl->fatal.kind) {
		int64_t wake_at_ms = NO_DEADLINE;
		struct place *place = next_place(crawl, &debtors, &wake_at_ms);

		if (place) {
			struct turn *turn = schedule_begin(crawl, place);

			turn->member = crew_start(&crawl->crew, take_turn, crawl, turn);
		} else if (crawl->fatal.kind || (!under_way(crawl) && wake_at_ms == NO_DEADLINE)) {
			break;
		} else if (!task_wait((struct wait){ &crawl->crew, .deadline_ms = wake_at_ms },
				      &cancellation) &&
			   !crawl->fatal.kind) {
			crawl->fatal = TAKE(cancellation);
		}
	}
	crew_release(&crawl->crew);
	walk_release(&debtors.walk);
}

static bool has_ended(const struct crawl *crawl)
{
	return crawl->fatal.kind || crawl->halt.kind || crawl->site_halt.kind;
}

/* Fetches no page. Unless the lists name some, the crawl is then free to go on by links. */
static bool read_lists(struct crawl *crawl, struct error *err)
{
	crawl->reads_only_lists = true;
	if (!seed_from_folder_sitemaps(crawl, err))
		return false;
	visit_all(crawl);
	if (!has_ended(crawl) && !seed_from_llms_txt(crawl, err))
		return false;
	crawl->reads_only_lists = crawl->listed > 0;
	return true;
}

/* It goes alone, since the host and the folder depend on where it leads. */
static bool visit_seed(struct crawl *crawl, struct error *err)
{
	if (!seed_from_link(crawl, &crawl->seed, err))
		return false;

	struct place *place = frontier_find(&crawl->ledger.frontier, crawl->seed.text);

	if (place && place->fate == FATE_QUEUED) {
		frontier_move(&crawl->ledger.frontier, place, FATE_VISITING);
		visit(crawl, place);
	}
	return true;
}

static bool visit_lists_or_links(struct crawl *crawl, struct error *err)
{
	AUTO_FREE char *guessed = crawl_root(crawl);

	if (!read_lists(crawl, err))
		return false;
	if (crawl->reads_only_lists || has_ended(crawl))
		return true;
	/* The seed may lead to another folder, for which the same sitemaps have to be read again.
	 */
	ledger_start_again(&crawl->ledger);
	if (!visit_seed(crawl, err))
		return false;

	AUTO_FREE char *settled = crawl_root(crawl);

	if (!has_ended(crawl) && strcmp(guessed, settled) != 0 && !read_lists(crawl, err))
		return false;
	visit_all(crawl);
	return true;
}

/* llms.txt comes last, when the pages are known of which it may list Markdown copies. */
static bool visit_lists_and_links(struct crawl *crawl, struct error *err)
{
	if (!visit_seed(crawl, err) ||
	    (!has_ended(crawl) && !seed_from_folder_sitemaps(crawl, err)))
		return false;
	visit_all(crawl);
	if (!has_ended(crawl) && !seed_from_llms_txt(crawl, err))
		return false;
	visit_all(crawl);
	return true;
}

static bool visit_folder(struct crawl *crawl, struct error *err)
{
	crawl->ledger.scope.folder = folder_guess(&crawl->seed);
	return (crawl->options->trusts_lists ? visit_lists_or_links : visit_lists_and_links)(crawl,
											     err);
}

static bool visit_site(struct crawl *crawl, struct error *err)
{
	if (!seed(crawl, err))
		return false;
	visit_all(crawl);
	return true;
}

/* What the counts do not tell, or what the caller can mend. */
static struct strlist shortfalls(const struct crawl *crawl, int64_t started_at_ms)
{
	const struct ledger *ledger = &crawl->ledger;
	const int64_t *counts = ledger->frontier.counts;
	bool is_in_memory = frontier_room(&ledger->frontier) == 1;
	struct strlist notes = { 0 };

	if (counts[FATE_TRAP])
		strlist_addf(
			&notes,
			"skipped %" PRId64
			" URL(s) that look endless, such as a calendar or a path that repeats itself; crawl from one of them to go further",
			counts[FATE_TRAP]);
	if (crawl->strays)
		strlist_addf(&notes,
			     "left out %" PRId64
			     " sitemap URL(s) on other hosts than %s; give a seed on their host",
			     crawl->strays, ledger->scope.host);
	if (crawl->unusable_listings)
		strlist_addf(&notes,
			     "left out %" PRId64
			     " sitemap entries that are no URLs which can be fetched",
			     crawl->unusable_listings);
	if (counts[FATE_SECRET])
		strlist_addf(
			&notes,
			"left out %" PRId64
			" link(s) that hold a cookie's value or another secret; remove that cookie from the file if it is no secret",
			counts[FATE_SECRET]);
	if (ledger->is_full)
		strlist_addf(
			&notes,
			"the crawl met more than the limit of %s, or of 100,000 in one page or sitemap, and left out the rest; narrow it with %s or %s",
			is_in_memory ? "1,000,000 URLs or 256 MiB of them"
				     : "100,000,000 URLs or 25 GiB of them",
			option_name("allow"), option_name("deny"));
	if (ledger->has_lost_count)
		strlist_addf(&notes, "more URLs were skipped than the limit of %s that are counted",
			     is_in_memory ? "250,000" : "25,000,000");
	if (cache_has_evicted_since(started_at_ms) && !crawl->options->keeps_to_folder)
		strlist_add(
			&notes,
			"the crawl outgrew the cache, so some of its pages are no longer there; raise config cache_max_size");
	if (!crawl->fatal.kind && !crawl->halt.kind && !ledger_pages(ledger) &&
	    !counts[FATE_FAILED] && crawl->options->allow.count + crawl->options->deny.count)
		strlist_add(&notes, "no page passed the allow and deny filters");
	return notes;
}

static const char *what_stopped(const struct crawl *crawl, const struct error *outcome)
{
	const struct ledger *ledger = &crawl->ledger;

	if (outcome->kind)
		return outcome->kind != ERROR_CANCELLED ? "error"
		       : task_has_timed_out()		? "timeout"
							: "interrupt";
	if (ledger_queued(ledger) && !crawl->reads_only_lists)
		return "max_pages";
	if (ledger->is_full)
		return "url_limit";
	if (ledger->lacking_links)
		return "unread_links";
	return ledger->frontier.counts[FATE_TOO_DEEP] ? "depth" : NULL;
}

static bool run(struct crawl *crawl, struct error *err)
{
	int64_t started_at_ms = wall_clock_ms();

	if (!(crawl->options->keeps_to_folder ? visit_folder : visit_site)(crawl, err))
		return false;
	error_release(err);
	if (!crawl->fatal.kind && crawl->ledger.frontier.failure.kind)
		crawl->fatal = error_copy(&crawl->ledger.frontier.failure);
	if (!crawl->halt.kind)
		crawl->halt = TAKE(crawl->site_halt);

	AUTO(strlist) struct strlist notes = shortfalls(crawl, started_at_ms);

	for (size_t i = 0; i < notes.count; i++)
		crawl->observer.warning(crawl->observer.arg, notes.items[i]);
	if (has_ended(crawl))
		return fail_as(err, crawl->fatal.kind ? &crawl->fatal : &crawl->halt);
	if (crawl->sitemap_failure.kind && !crawl->options->keeps_to_folder &&
	    !crawl->ledger.frontier.counts[FATE_SITEMAP_READ])
		return fail_as(err, &crawl->sitemap_failure);
	return true;
}

bool crawl_run(struct crawl *crawl, const struct crawl_observer *observer, struct error *err)
{
	crawl->observer = *observer;

	bool has_run = run(crawl, err);

	secrets_redact_string(&err->message);
	crawl->stopped = what_stopped(crawl, err);
	return has_run;
}
