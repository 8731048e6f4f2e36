/* One page of a crawl: its loading, its links, and whether it is another page over again. */
#include "base/alloc.h"
#include "ketch/crawl/steps.h"
#include "ketch/crawl/traps.h"
#include "ketch/loop/task.h"
#include "ketch/ops/net/robots.h"
#include "ketch/ops/pages/handle.h"
#include "ketch/policy/secrets.h"

struct visit {
	struct crawl *crawl;
	struct place *place;
	struct place *target; /* where a redirect ended, if this visit took that too */
	struct url url;	      /* at which the page was answered, once it has been */
	struct scrape_result result;
	struct strlist fingerprints;
	bool left_scope;
};

static void visit_release(struct visit *visit)
{
	url_release(&visit->url);
	scrape_result_release(&visit->result);
	strlist_release(&visit->fingerprints);
}
DEFINE_AUTO_RELEASE(visit)

static bool is_seed(const struct visit *visit)
{
	return visit->place->trail.lead == LEAD_SEED;
}

static bool follows_links(const struct visit *visit)
{
	const struct crawl_options *options = visit->crawl->options;

	return visit->place->trail.depth < options->depth && !options->shard.count;
}

static bool admits_redirect(void *arg, const struct url *to, struct error *err)
{
	struct visit *visit = arg;
	const struct scope *scope = &visit->crawl->ledger.scope;

	visit->left_scope =
		scope_denies(scope, to) ||
		(!is_seed(visit) && (!scope_has_host(scope, to) || url_names_media(to)));
	return !visit->left_scope ||
	       fail(err, ERROR_PRECONDITION, "%s is outside the crawl", to->text);
}

/* False if a redirect led to a page that has its own visit. */
static bool take_target(void *arg, const struct url *answered)
{
	struct visit *visit = arg;
	struct ledger *ledger = &visit->crawl->ledger;
	AUTO(url) struct url url = url_copy(answered);

	url_normalize(&url);

	struct place *target = ledger_find(ledger, url.text, visit->place->trail);

	if (!target || target == visit->place || target == visit->target)
		return true;
	if (target->state != PLACE_QUEUED)
		return false;
	frontier_take(&ledger->frontier, target);
	visit->target = target;
	return true;
}

/* A page that a scrape cached has no links. If they cannot be had, its text is still good. */
static bool settle_for_text(struct visit *visit, struct error *cause)
{
	struct page_request request = { &visit->url, .cache_use = CACHE_FRESH_ONLY };
	AUTO(error) struct error ignored = { 0 };

	page_release(&visit->result.page);
	if (visit->crawl->options->cache_use != CACHE_USE || !follows_links(visit) ||
	    cause->kind != ERROR_UPSTREAM || cause->extent ||
	    !page_load(visit->crawl->client, &request, &visit->result.page, &visit->result.outcome,
		       &ignored))
		return false;
	error_prefix(cause, "link discovery incomplete");
	return crawl_report(visit->crawl, visit->place->url, cause, &ignored);
}

static bool load(struct visit *visit, struct error *cause)
{
	struct crawl *crawl = visit->crawl;
	struct scrape_result *result = &visit->result;
	struct page_request request = {
		.url = &visit->url,
		.want_links = follows_links(visit),
		.keeps_links = true,
		.cache_use = crawl->options->cache_use,
		.guard = { admits_redirect, visit },
		.claims_target = take_target,
	};
	int64_t crawl_delay_ms;

	/* robots.txt comes before the cache, so that a warm crawl finds what a cold one would. */
	if (!crawl_address(crawl, visit->place->url, &visit->url, cause) ||
	    !robots_check(crawl->client, &visit->url, &crawl_delay_ms, cause))
		return false;
	if (!page_load(crawl->client, &request, &result->page, &result->outcome, cause) &&
	    !settle_for_text(visit, cause))
		return false;
	result->handle = handle_of(visit->url.text);
	url_release(&visit->url);
	if (!url_parse(&visit->url, page_final_url(&result->page), cause))
		return false;
	url_normalize(&visit->url);
	return strcmp(visit->url.text, visit->place->url) == 0 ||
	       (admits_redirect(visit, &visit->url, cause) &&
		robots_check(crawl->client, &visit->url, &crawl_delay_ms, cause));
}

static void follow_link(const struct visit *visit, const char *link)
{
	struct ledger *ledger = &visit->crawl->ledger;
	const struct place *known = frontier_find(&ledger->frontier, link);
	AUTO(url) struct url url = { 0 };
	struct trail trail;

	/* Most links are the site's menus, and need not be parsed again. */
	if ((known && known->trail.depth <= visit->place->trail.depth + 1) ||
	    !crawl_locate(visit->crawl, link, &url) || !crawl_wants(visit->crawl, &url))
		return;
	if (trail_extend(visit->place, &url, &trail)) {
		ledger_find(ledger, url.text, trail);
	} else if (!frontier_find(&ledger->frontier, url.text)) {
		struct place *trap = ledger_find(ledger, url.text, trail);

		if (trap)
			ledger_finish(ledger, trap, OUTCOME_SKIPPED, NULL);
		visit->crawl->traps++;
	}
}

static void follow_links(struct visit *visit)
{
	AUTO(buf) struct buf links = TAKE(visit->result.page.doc.links);

	for (struct span rest = buf_span(&links), line;
	     follows_links(visit) && span_next_line(&rest, &line);) {
		AUTO_FREE char *link = span_dup(span_cut(&line, '#'));

		follow_link(visit, link);
	}
	task_announce(visit->crawl);
}

/* Lets the canonical page go first if it is due, so that it is the one of the two that is kept. */
static bool yield_to(struct visit *visit, struct place *canonical, struct error *err)
{
	struct crawl *crawl = visit->crawl;
	struct place *own = visit->place;

	own->is_waiting = true;
	if (visit->target)
		visit->target->is_waiting = true;
	if (canonical->state == PLACE_QUEUED && canonical->trail.depth <= own->trail.depth &&
	    !own->goes_first && canonical->trail.lead != LEAD_SITEMAP_FILE) {
		canonical->goes_first = true;
		frontier_take(&crawl->ledger.frontier, canonical);
		if (!visit_page(crawl, canonical, err))
			return false;
	}
	while (canonical->state == PLACE_TAKEN && !canonical->is_waiting)
		if (!task_wait((struct wait){ .topic = crawl }, err))
			return false;
	return true;
}

static void add_fingerprint(struct visit *visit, const struct url *canonical, const char *text)
{
	const char *parts[] = { canonical->text, text };

	strlist_add_span(
		&visit->fingerprints,
		(struct span){ digest_of_parts(parts, LENGTH(parts)).hex, DIGEST_SHORT_DIGITS });
}

/*
 * Pages are one if they name the same canonical URL and share their text or their title. Many sites
 * wrongly name the home page on every page, so there only the text counts.
 */
static bool take_fingerprints(struct visit *visit, struct error *err)
{
	const struct document *doc = &visit->result.page.doc;
	AUTO(url) struct url declared = { 0 };
	const struct url *canonical =
		doc->canonical_url && crawl_locate(visit->crawl, doc->canonical_url, &declared)
			? &declared
			: &visit->url;
	struct place *other = frontier_find(&visit->crawl->ledger.frontier, canonical->text);

	add_fingerprint(visit, canonical, visit->result.content_hash.hex);
	if (doc->title && *doc->title && (strcmp(canonical->path, "/") != 0 || canonical->query))
		add_fingerprint(visit, canonical, doc->title);
	return !other || strcmp(canonical->text, visit->url.text) == 0 ||
	       yield_to(visit, other, err);
}

static bool claim_fingerprints(struct visit *visit)
{
	struct strset *known = &visit->crawl->ledger.fingerprints;

	for (size_t i = 0; i < visit->fingerprints.count; i++)
		if (strset_contains(known, visit->fingerprints.items[i]))
			return false;
	for (size_t i = 0; i < visit->fingerprints.count; i++)
		strset_add(known, visit->fingerprints.items[i]);
	return true;
}

static bool finish(struct visit *visit, enum outcome outcome)
{
	struct ledger *ledger = &visit->crawl->ledger;

	ledger_finish(ledger, visit->place, outcome,
		      outcome < OUTCOME_FAILED ? &visit->fingerprints : NULL);
	if (visit->target)
		ledger_finish(ledger, visit->target, OUTCOME_UNCOUNTED, NULL);
	return true;
}

static bool finish_unread(struct visit *visit, const struct error *cause, struct error *err)
{
	bool is_unwanted = cause->refusal == REFUSAL_ROBOTS ||
			   (cause->kind == ERROR_VALIDATION && !is_seed(visit));

	/* Then there is no crawl. */
	if (cause->kind == ERROR_PRECONDITION && !visit->left_scope && is_seed(visit))
		return fail_as(err, cause);
	if (crawl_halts_at(visit->crawl, visit->place, cause))
		return true;
	/* A URL can be refused without any wait, and a long queue of such must not hold the loop.
	 */
	if (!task_wait((struct wait){ .deadline_ms = monotonic_ms() }, err))
		return false;
	if (visit->left_scope || is_unwanted)
		return finish(visit, visit->left_scope ? OUTCOME_UNCOUNTED : OUTCOME_SKIPPED);
	return crawl_report(visit->crawl, visit->place->url, cause, err) &&
	       finish(visit, OUTCOME_FAILED);
}

static void bookmark(const struct visit *visit)
{
	struct crawl *crawl = visit->crawl;

	crawl->tagging++;
	task_announce(crawl);
	tagger_note_page(crawl->options->tagger, visit->url.text, &visit->result.page.doc,
			 &visit->result.outcome.key);
	crawl->tagging--;
}

static bool deliver(struct visit *visit, struct error *err)
{
	struct crawl *crawl = visit->crawl;

	visit->result.url = xstrdup(visit->url.text);
	secrets_redact_string(&visit->result.url);
	crawl->delivering++;
	bookmark(visit);

	bool delivered = crawl->observer.page(crawl->observer.arg, &visit->result,
					      visit->place->trail.lead, err);

	crawl->delivering--;
	return delivered && finish(visit, (enum outcome)visit->result.outcome.novelty);
}

bool visit_page(struct crawl *crawl, struct place *place, struct error *err)
{
	AUTO(visit) struct visit visit = { crawl, place };
	AUTO(error) struct error cause = { 0 };

	if (!load(&visit, &cause))
		return finish_unread(&visit, &cause, err);
	if (is_seed(&visit))
		ledger_move_home(&crawl->ledger, &visit.url);

	/* A seed that the filters would leave out is still the way in. */
	bool is_wanted =
		take_target(&visit, &visit.url) && scope_admits(&crawl->ledger.scope, &visit.url);

	follow_links(&visit);
	if (!is_wanted)
		return finish(&visit, OUTCOME_UNCOUNTED);
	if (!scrape_present(&visit.result,
			    &(struct scrape_options){ .shaping = crawl->options->shaping }, &cause))
		return finish_unread(&visit, &cause, err);
	if (!take_fingerprints(&visit, err))
		return false;
	if (!crawl_has_room(crawl, crawl->delivering) || !claim_fingerprints(&visit))
		return finish(&visit, OUTCOME_UNCOUNTED);
	return deliver(&visit, err);
}
