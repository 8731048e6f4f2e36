#include "ketch/ops/search/searching.h"

#include "base/alloc.h"
#include "ketch/loop/fanout.h"
#include "ketch/loop/task.h"
#include "ketch/ops/search/own_routes.h"
#include "ketch/ops/search/search_memory.h"
#include "ketch/ops/search/unread.h"
#include "ketch/policy/instance.h"

#define ATTEMPT_MS (10 * SECOND_MS)
#define CHAIN_MS (30 * SECOND_MS)
/* Fusion needs some depth from each provider, whatever the limit. */
#define FUSED_MIN_HITS 10

void searching_release(struct searching *searching)
{
	for (size_t i = 0; searching->attempts && i < searching->order.count; i++) {
		answer_release(&searching->attempts[i].answer);
		error_release(&searching->attempts[i].error);
	}
	free(searching->attempts);
	free(searching->last_failure);
	approval_release(&searching->approval);
	provider_order_release(&searching->order);
}

static bool recall(struct searching *searching, size_t index)
{
	struct attempt *attempt = &searching->attempts[index];
	bool is_engine = searching->order.calls[index].provider->needs_browser;

	if (searching->approval.permits[index].is_passed_over ||
	    (is_engine && config_bool(searching->client->config, "incognito")))
		return false;
	if (searching->cache_use != CACHE_BYPASS && !searching->query.wants_html &&
	    search_recall(searching->client->config, &searching->order.calls[index],
			  &searching->query, searching->cache_use == CACHE_ONLY, &attempt->answer))
		attempt->state = RECALLED;
	if (attempt->state == RECALLED && is_engine)
		attempt->notes = engine_notes_of_stored();
	return attempt->state == RECALLED;
}

/* A page that gave only its text is a failure, until it turns out that no other provider answers.
 */
static bool note_changed_layout(struct searching *searching, struct attempt *attempt,
				const char *id)
{
	struct answer *answer = &attempt->answer;
	bool has_hits = answer->parsed == PARSED_SHAPE;
	AUTO_FREE char *path = searching->cache_use == CACHE_BYPASS || answer->is_private
				       ? NULL
				       : unread_save(id, buf_span(&answer->html));
	AUTO_FREE char *saved = path ? xasprintf("; it was saved as %s", path) : xstrdup("");

	warnings_add(&answer->warnings, WARN_LAYOUT_CHANGED,
		     "the page of %s is not laid out as expected, so %s%s", id,
		     has_hits ? "titles and descriptions are approximate"
			      : "no result could be recognised, and its text is given instead",
		     saved);
	if (has_hits)
		return true;
	searching->last_resort = searching->last_resort ?: attempt;
	return fail(&attempt->error, ERROR_UPSTREAM,
		    UNEXPECTED_REPLY ", and no result could be recognised%s", saved);
}

static bool seek_permit(struct searching *searching, size_t index, struct error *err)
{
	const struct api_call *call = &searching->order.calls[index];
	int64_t start_ms = monotonic_ms();
	bool is_permitted =
		(!call->provider->needs_browser ||
		 engine_check(searching->client, call, searching->query.text, err)) &&
		approval_seek(&searching->approval, index, searching->last_failure, err);

	searching->person_ms += monotonic_ms() - start_ms;
	return is_permitted;
}

/* An error's message may quote the provider, which a question to the person must not. */
static void note_failure(struct searching *searching, const char *id, const struct answer *answer,
			 const struct error *err)
{
	const char *reason = "failed";

	if (err->refusal == REFUSAL_CHALLENGE)
		reason = "showed a bot check";
	else if (answer->verdict == 429)
		reason = "is limiting requests, or showed a bot check";
	else if (answer->verdict == 200)
		reason = "sent a reply that could not be read";
	else if (answer->verdict)
		reason = "answered with an error";
	else if (err->kind == ERROR_UPSTREAM)
		reason = "could not be reached";
	free(searching->last_failure);
	searching->last_failure = xasprintf("%s %s", id, reason);
}

static bool send_query(struct searching *searching, size_t index, struct error *err)
{
	const struct api_call *call = &searching->order.calls[index];
	struct attempt *attempt = &searching->attempts[index];
	int64_t start_ms = monotonic_ms();
	bool answered;

	if (call->provider->needs_browser) {
		answered = engine_ask(&searching->approval, index, &attempt->answer,
				      &attempt->notes, err);
		searching->person_ms += monotonic_ms() - start_ms;
	} else {
		answered =
			api_ask(searching->client, call, &searching->query, &attempt->answer, err);
	}
	if (!answered || attempt->answer.parsed == PARSED_PAGE)
		note_failure(searching, call->provider->id, &attempt->answer, err);
	return answered;
}

static bool ask(struct searching *searching, size_t index, int64_t timeout_ms)
{
	const struct config *config = searching->client->config;
	struct api_call *call = &searching->order.calls[index];
	struct attempt *attempt = &searching->attempts[index];
	AUTO(error) struct error err = { 0 };

	if (searching->cache_use == CACHE_ONLY)
		return false;
	call->timeout_ms =
		timeout_ms && instance_serves(config, call->provider)
			? MAX(timeout_ms, provider_least_ms(config, &searching->client->proxies,
							    call->provider))
			: timeout_ms;
	if (!seek_permit(searching, index, &err) || !send_query(searching, index, &err)) {
		attempt->error = TAKE(err);
		if (attempt->answer.verdict == 429)
			search_let_rest(config, call, attempt->answer.retry_after_ms);
		return false;
	}
	if (attempt->answer.parsed != PARSED_EXACT &&
	    !note_changed_layout(searching, attempt, call->provider->id))
		return false;
	if (searching->cache_use == CACHE_USE && !searching->query.wants_html &&
	    (!attempt->notes.via || attempt->notes.may_be_stored))
		search_remember(config, call, &searching->query, &attempt->answer);
	attempt->state = ANSWERED;
	return true;
}

/* Finding nothing is an answer. Finding only what the filters then took away is a poor one. */
static bool is_sifted_away(const struct searching *searching, const struct answer *answer)
{
	FOR_EACH_RESULT(hit, &answer->results)
		if (result_is_allowed(hit, &searching->client->domains))
			return false;
	return answer->shortfall.off_site || answer->results.count;
}

/* Whether an attempt ends the search. The first poor answer is kept, in case none is better. */
static bool settle(struct searching *searching, size_t index)
{
	struct attempt *attempt = &searching->attempts[index];
	bool is_good = !is_sifted_away(searching, &attempt->answer);

	if (is_good || !searching->chosen)
		searching->chosen = attempt;
	return is_good;
}

static bool ask_in_time(struct searching *searching, size_t index, int64_t deadline_ms)
{
	int64_t left_ms = deadline_ms + searching->person_ms - monotonic_ms();

	if (left_ms > 0)
		return ask(searching, index, MIN(left_ms, ATTEMPT_MS));
	return fail(&searching->attempts[index].error, ERROR_UPSTREAM,
		    "not tried within the chain's 30s");
}

/* A cached answer counts at its provider's place. One that was rate limited is asked last. */
static void walk_chain(struct searching *searching)
{
	const struct config *config = searching->client->config;
	const struct provider_order *order = &searching->order;
	int64_t deadline_ms = monotonic_ms() + CHAIN_MS;

	for (size_t i = 0; i < order->count; i++) {
		bool is_recalled = recall(searching, i);

		if (!is_recalled && !searching->approval.permits[i].is_picked &&
		    search_is_resting(config, &order->calls[i]))
			searching->attempts[i].state = RESTING;
		else if ((is_recalled || ask_in_time(searching, i, deadline_ms)) &&
			 settle(searching, i))
			return;
	}
	for (size_t i = 0; i < order->count; i++)
		if (searching->attempts[i].state == RESTING &&
		    ask_in_time(searching, i, deadline_ms)) {
			search_let_rest(config, &order->calls[i], 0);
			if (settle(searching, i))
				return;
		}
}

static void try_in_turn(struct searching *searching, int64_t timeout_ms)
{
	for (size_t i = 0; i < searching->order.count; i++)
		if ((recall(searching, i) || ask(searching, i, timeout_ms)) && settle(searching, i))
			return;
}

/* Before any is asked, since the person may change the query for all. */
static void seek_all_permits(struct searching *searching)
{
	struct attempt *attempts = searching->attempts;

	for (size_t i = 0; i < searching->order.count; i++)
		if (!recall(searching, i) && searching->cache_use != CACHE_ONLY)
			(void)seek_permit(searching, i, &attempts[i].error);
	for (size_t i = 0; searching->approval.edits.count && i < searching->order.count; i++) {
		answer_release(&attempts[i].answer);
		attempts[i].state = UNANSWERED;
	}
}

static size_t try_one(void *arg, size_t index)
{
	struct searching *searching = arg;
	const struct attempt *attempt = &searching->attempts[index];

	if (attempt->state == UNANSWERED && !attempt->error.kind &&
	    !(searching->approval.edits.count && recall(searching, index)))
		ask(searching, index, searching->query.wants_onions ? ONION_INDEX_MS : ATTEMPT_MS);
	return 0;
}

static void fall_back_on_page(struct searching *searching)
{
	if (searching->chosen || !searching->last_resort)
		return;
	searching->chosen = searching->last_resort;
	searching->chosen->state = ANSWERED;
	error_release(&searching->chosen->error);
}

bool searching_ask(struct searching *searching, const struct search_request *request, bool is_chain,
		   struct error *err)
{
	struct provider_order *order = &searching->order;

	searching->attempts = xcalloc(order->count, sizeof(*searching->attempts));
	searching->approval.permits = xcalloc(order->count, sizeof(*searching->approval.permits));

	if (is_chain) {
		provider_order_prefer_able(order, searching->client->config, &searching->query);
		walk_chain(searching);
	} else if (request->mode == SEARCH_MULTI) {
		searching->query.limit = MAX(request->query.limit, FUSED_MIN_HITS);
		seek_all_permits(searching);
		if (!fanout_run(&(struct fanout){ order->count, (int64_t)order->count, searching,
						  try_one },
				err))
			return false;
	} else {
		provider_order_shuffle(order);
		try_in_turn(searching, request->mode == SEARCH_RANDOM ? ATTEMPT_MS : 0);
	}
	if (searching->approval.ends_search)
		return fail_as(err, &searching->approval.refusal);
	if (request->takes_page && request->mode != SEARCH_MULTI)
		fall_back_on_page(searching);
	return task_check(err);
}
