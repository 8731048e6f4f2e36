/* One page of a crawl: its loading, whether it is another page over again, and its delivery. */
#include "base/alloc.h"
#include "ketch/crawl/fingerprint.h"
#include "ketch/crawl/spelling.h"
#include "ketch/crawl/steps.h"
#include "ketch/crawl/sync.h"
#include "ketch/loop/task.h"
#include "ketch/ops/net/robots.h"
#include "ketch/ops/pages/handle.h"
#include "ketch/policy/actions.h"

struct visit {
	struct crawl *crawl;
	struct place *place;
	struct place *target; /* where a redirect ended, if this visit took that too */
	struct url url;	      /* at which the page was answered, once it has been */
	struct url canonical; /* if it names one */
	struct scrape_result result;
	struct digest fingerprint;
	enum fate barred; /* why a redirect was not followed; FATE_QUEUED unless that ended it */
	bool lacks_links;
	struct buf unread_links; /* of a page that gave no text, as a frameset or for a selector */
};

/* Whatever a visit leaves unsettled goes back into the queue, so no way out of it can lose a URL.
 */
static void put_back(struct crawl *crawl, struct place *place)
{
	if (!place)
		return;
	if (place->fate == FATE_VISITING)
		frontier_move(&crawl->ledger.frontier, place, FATE_QUEUED);
	place->is_waiting = false;
	task_announce(place);
}

static void visit_release(struct visit *visit)
{
	put_back(visit->crawl, visit->place);
	put_back(visit->crawl, visit->target);
	url_release(&visit->url);
	url_release(&visit->canonical);
	buf_release(&visit->unread_links);
	scrape_result_release(&visit->result);
}
DEFINE_AUTO_RELEASE(visit)

static bool is_seed(const struct visit *visit)
{
	return visit->place->trail.lead == LEAD_SEED;
}

/* Links beyond the depth are only counted, which is not worth fetching a cached page again. */
static bool needs_links(const struct visit *visit)
{
	const struct crawl_options *options = visit->crawl->options;

	return visit->place->trail.depth < options->depth && !shard_is_by_url(&options->shard);
}

/* A seed is the way in, wherever it leads, and `allow` decides only what is printed. */
static bool admits_redirect(void *arg, const struct url *to, struct error *err)
{
	struct visit *visit = arg;
	const struct scope *scope = &visit->crawl->ledger.scope;
	bool is_denied;

	if (!scope_test_deny(scope, to, &is_denied, err))
		return false;
	visit->barred = is_denied ? FATE_FILTERED : FATE_QUEUED;
	if (seeds_leave_to_other_shard(visit->crawl, to)) {
		visit->barred = FATE_OTHER_SHARD;
	} else if (!is_denied && !is_seed(visit)) {
		if (!scope_has_host(scope, to))
			visit->barred = FATE_OFF_SITE;
		else if (!scope_has_folder(scope, to))
			visit->barred = FATE_OFF_FOLDER;
		else if (url_names_media(to, visit->crawl->options->reads_documents))
			visit->barred = FATE_NO_TEXT;
		else if (links_need_care(visit->crawl, to) && url_may_act(to) &&
			 !url_may_act(&visit->url))
			visit->barred = FATE_ACTION;
	}
	return visit->barred == FATE_QUEUED ||
	       fail(err, ERROR_PRECONDITION, "%s is outside the crawl", to->text);
}

/* False if a redirect led to a page that has, or has had, its own visit. */
static bool take_target(void *arg, const struct url *answered)
{
	struct visit *visit = arg;
	struct ledger *ledger = &visit->crawl->ledger;
	AUTO(url) struct url url = url_copy(answered);

	spelling_tidy(&url);
	crawl_keep_route(visit->crawl, &url, span_of(url.fragment));

	struct place *target = ledger_find(ledger, url.text, visit->place->trail);

	if (!target || target == visit->place || target == visit->target)
		return true;
	if (place_is_finished(visit->place) ||
	    (target->fate != FATE_QUEUED && target->fate != FATE_FAILED &&
	     target->fate != FATE_TRAP && target->fate != FATE_ACTION))
		return false;
	frontier_move(&ledger->frontier, target, FATE_VISITING);
	visit->target = target;
	return true;
}

/* A page that a scrape cached has no links. If they cannot be had, its text is still good. */
static bool settle_for_text(struct visit *visit, const struct error *cause)
{
	struct crawl *crawl = visit->crawl;
	struct page_request request = { &visit->url, .selector = crawl->options->selector,
					.drop = crawl->options->drop,
					.force_browser = crawl->options->force_browser,
					.cache_use = CACHE_FRESH_ONLY };
	AUTO(error) struct error shown = { 0 };

	visit->unread_links = TAKE(visit->result.page.doc.links);
	page_release(&visit->result.page);
	if (crawl->options->cache_use != CACHE_USE || !needs_links(visit) ||
	    place_is_finished(visit->place) || cause->kind != ERROR_UPSTREAM || cause->extent ||
	    !page_load(crawl->client, &request, &visit->result.page, &visit->result.outcome,
		       &shown))
		return false;
	error_set(&shown, cause->kind, "link discovery incomplete: %s", cause->message);
	secrets_redact_string(&shown.message);
	crawl->observer.failure(crawl->observer.arg, visit->place, &shown);
	visit->lacks_links = true;
	return true;
}

static bool recall(void *arg, struct page *copy)
{
	const struct visit *visit = arg;

	return sync_recall(visit->crawl->sync, visit->place->url, copy);
}

static bool load(struct visit *visit, enum cache_use cache_use, struct error *cause)
{
	struct crawl *crawl = visit->crawl;
	struct scrape_result *result = &visit->result;
	struct page_request request = {
		.url = &visit->url,
		.selector = crawl->options->selector,
		.drop = crawl->options->drop,
		.force_browser = crawl->options->force_browser || strchr(visit->place->url, '#'),
		.want_links = needs_links(visit) || crawl->sync,
		.want_ids = crawl->sync,
		.recall = crawl->sync ? recall : NULL,
		.keeps_links = true,
		.skips_documents = !crawl->options->reads_documents && !is_seed(visit),
		.cache_use = cache_use,
		.must_store = crawl->options->must_store,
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
	result->handle = handle_of_url(&visit->url);
	visit->barred = FATE_QUEUED;

	AUTO(url) struct url answered = { 0 };

	if (!url_parse(&answered, page_final_url(&result->page), cause))
		return false;
	spelling_tidy(&answered);
	crawl_keep_route(crawl, &answered, span_of(visit->url.fragment));
	if (strcmp(answered.text, visit->place->url) != 0 &&
	    !(admits_redirect(visit, &answered, cause) &&
	      robots_check(crawl->client, &answered, &crawl_delay_ms, cause)))
		return false;
	url_release(&visit->url);
	visit->url = TAKE(answered);
	return true;
}

static bool follow_links(struct visit *visit, struct error *err)
{
	struct crawl *crawl = visit->crawl;
	struct buf *links = &visit->result.page.doc.links;
	AUTO(buf) struct buf spent = crawl->sync ? (struct buf){ 0 } : TAKE(*links);

	if (visit->result.page.doc.links_are_cut)
		crawl->ledger.is_full = true;
	ledger_set_debt(&crawl->ledger, visit->place, visit->lacks_links ? DEBT_UNREAD : DEBT_NONE);
	return links_follow(crawl, visit->place, &visit->url,
			    buf_span(crawl->sync ? links : &spent), err);
}

/* Lets the other page go first if it is due, so that it is the one of the two that is kept. */
static bool yield_to(struct visit *visit, struct place *other, int max_depth, struct error *err)
{
	struct crawl *crawl = visit->crawl;
	struct place *own = visit->place;
	AUTO(place_hold) struct place *held = place_hold(other);

	if (!other || other == own || other == visit->target ||
	    other->trail.lead == LEAD_SITEMAP_FILE)
		return true;
	own->is_waiting = true;
	task_announce(own);
	if (visit->target) {
		visit->target->is_waiting = true;
		task_announce(visit->target);
	}
	if (other->fate == FATE_QUEUED && other->trail.depth <= max_depth && !own->goes_first &&
	    !crawl->halt.kind && !other->queue->is_closed) {
		other->goes_first = true;
		frontier_move(&crawl->ledger.frontier, other, FATE_VISITING);
		if (!visit_page(crawl, other, err))
			return false;
	}
	while (other->fate == FATE_VISITING && !other->is_waiting) {
		crew_stand_up(); /* it may need this seat for another try */
		if (!task_wait((struct wait){ .topic = other }, err))
			return false;
	}
	return true;
}

/* The crawl's own spelling of the host, with no index file's name. */
static struct place *find_plain_twin(const struct visit *visit)
{
	struct ledger *ledger = &visit->crawl->ledger;
	const struct url *url = &visit->url;
	AUTO_FREE char *plain = xasprintf("%s%.*s%s", ledger->home ?: url->origin,
					  (int)spelling_folder_len(span_of(url->path)), url->path,
					  url->text + strlen(url->origin) + strlen(url->path));

	return frontier_find(&ledger->frontier, plain);
}

static const char *former_original(const struct crawl *crawl, const char *url)
{
	return crawl->sync ? sync_former_original(crawl->sync, url) : NULL;
}

/* Of two that it knows for one page, a mirror keeps the one that it has, whichever answers first.
 */
static bool yield_to_twin(struct visit *visit, struct error *err)
{
	struct crawl *crawl = visit->crawl;
	struct frontier *frontier = &crawl->ledger.frontier;
	AUTO_FREE char *original = xstrdup_optional(former_original(crawl, visit->url.text));

	if (original)
		return (crawl->options->depth != DEPTH_ALL ||
			links_follow(crawl, visit->place, &visit->url, span_of(original), err)) &&
		       yield_to(visit, frontier_find(frontier, original), DEPTH_ALL, err);

	struct place *twin =
		frontier_find(frontier, visit->canonical.text ?: "") ?: find_plain_twin(visit);

	return !twin || former_original(crawl, twin->url) ||
	       yield_to(visit, twin, visit->place->trail.depth, err);
}

static void take_fingerprint(struct visit *visit)
{
	const struct document *doc = &visit->result.page.doc;
	bool is_declared = doc->canonical_url &&
			   crawl_locate(visit->crawl, doc->canonical_url, &visit->canonical);

	visit->fingerprint = fingerprint_of(is_declared ? &visit->canonical : &visit->url, doc);
}

/* The page's fate goes to the URL at which it was answered. */
static bool finish(struct visit *visit, enum fate fate)
{
	struct ledger *ledger = &visit->crawl->ledger;
	struct sync *sync = visit->crawl->sync;

	if (sync && fate == FATE_DUPLICATE)
		sync_note_fingerprint(sync, visit->url.text, &visit->fingerprint);
	if (sync && (visit->target || fate == FATE_REDIRECT))
		sync_note_redirect(sync, visit->place->url, visit->url.text);
	ledger_finish(ledger, visit->target ?: visit->place, fate,
		      fate < FATE_FAILED ? visit->fingerprint.hex : NULL);
	if (visit->target)
		ledger_finish(ledger, visit->place, FATE_REDIRECT, NULL);
	return true;
}

static void follow_seed(const struct visit *visit, struct span links)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url seed = { 0 };

	if (url_parse(&seed, visit->place->url, &ignored))
		seed_follow(visit->crawl, &seed, &visit->url, links);
}

static enum fate reason_to_skip(const struct visit *visit, const struct error *cause)
{
	if (cause->extent)
		return FATE_FAILED;
	if (cause->kind == ERROR_PRECONDITION && visit->barred != FATE_QUEUED)
		return visit->barred;
	if (cause->refusal == REFUSAL_ROBOTS)
		return FATE_ROBOTS;
	return cause->kind == ERROR_VALIDATION && !is_seed(visit) ? FATE_NO_TEXT : FATE_FAILED;
}

static bool finish_unread(struct visit *visit, const struct error *cause, struct error *err)
{
	enum fate fate = reason_to_skip(visit, cause);

	/* Then there is no crawl. */
	if (cause->kind == ERROR_PRECONDITION && visit->barred == FATE_QUEUED && is_seed(visit) &&
	    !visit->crawl->options->more_seeds.count)
		return fail_as(err, cause);
	if (is_seed(visit) && visit->unread_links.len)
		follow_seed(visit, buf_span(&visit->unread_links));
	if (!task_check(err) || !links_follow(visit->crawl, visit->place, &visit->url,
					      buf_span(&visit->unread_links), err))
		return false;
	return fate == FATE_FAILED ? crawl_fail(visit->crawl, visit->place, cause, err)
				   : finish(visit, fate);
}

static bool bookmark(struct visit *visit, struct error *err)
{
	const struct crawl_options *options = visit->crawl->options;
	struct scrape_result *result = &visit->result;

	return tagger_note_page(options->tagger, visit->url.text, &result->page.doc,
				&result->outcome.key, &result->tag_error) ||
	       (!options->must_store && result->tag_error.kind != ERROR_CANCELLED) ||
	       fail(err, result->tag_error.kind, "cannot bookmark %s: %s", visit->url.text,
		    result->tag_error.message);
}

static bool deliver(struct visit *visit, struct error *err)
{
	struct crawl *crawl = visit->crawl;

	if (crawl->sync)
		sync_note_fingerprint(crawl->sync, visit->url.text, &visit->fingerprint);
	crawl->local_failures_in_a_row = 0;
	crawl->delivering++;

	bool delivered =
		bookmark(visit, err) && crawl->observer.page(crawl->observer.arg, &visit->result,
							     visit->place->trail.lead, err);

	crawl->delivering--;
	return delivered && finish(visit, (enum fate)(FATE_NEW + visit->result.outcome.novelty));
}

static bool is_duplicate(const struct visit *visit)
{
	return frontier_has_fingerprint(&visit->crawl->ledger.frontier, visit->fingerprint.hex);
}

bool visit_page(struct crawl *crawl, struct place *place, struct error *err)
{
	struct scrape_options shown = { .shaping = crawl->options->shaping,
					.skips_hash = crawl->options->skips_hash };
	AUTO(visit) struct visit visit = { crawl, place };
	AUTO(error) struct error cause = { 0 };

	if (!load(&visit, crawl->options->cache_use, &cause))
		return finish_unread(&visit, &cause, err);
	if (is_seed(&visit))
		follow_seed(&visit, buf_span(&visit.result.page.doc.links));

	bool is_own = take_target(&visit, &visit.url);

	take_fingerprint(&visit);
	/* Each copy that is stamped with a session would lead to yet more of them. */
	if (is_own && spelling_suggests_session(&visit.url) && is_duplicate(&visit))
		return finish(&visit, FATE_DUPLICATE);
	if (!follow_links(&visit, err))
		return false;
	if (!is_own)
		return finish(&visit, FATE_REDIRECT);
	if (!scope_allows(&crawl->ledger.scope, &visit.url))
		return finish(&visit, FATE_FILTERED);
	visit.result.url = xstrdup(visit.url.text);
	secrets_redact_string(&visit.result.url);
	if ((crawl->sync &&
	     !sync_examine(crawl->sync, visit.url.text, &visit.result.page, &cause)) ||
	    !scrape_present(&visit.result, &shown, &cause))
		return finish_unread(&visit, &cause, err);
	if (!yield_to_twin(&visit, err))
		return false;
	if (is_duplicate(&visit))
		return finish(&visit, FATE_DUPLICATE);
	if (!crawl_has_room(crawl, crawl->delivering))
		return true;
	frontier_claim_fingerprint(&crawl->ledger.frontier, visit.fingerprint.hex);
	return deliver(&visit, err);
}

bool revisit_page(struct crawl *crawl, struct place *place, struct error *err)
{
	AUTO(visit) struct visit visit = { crawl, place };
	AUTO(error) struct error cause = { 0 };

	if (load(&visit, crawl->options->cache_use == CACHE_BYPASS ? CACHE_BYPASS : CACHE_USE,
		 &cause))
		return follow_links(&visit, err);
	ledger_set_debt(&crawl->ledger, place, DEBT_UNREAD);
	error_prefix(&cause, "link discovery incomplete");
	return crawl_fail(crawl, place, &cause, err);
}
