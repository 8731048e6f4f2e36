#include "ketch/ops/search/search.h"

#include "base/alloc.h"
#include "ketch/loop/batch.h"
#include "ketch/loop/task.h"
#include "ketch/ops/pages/handle.h"
#include "ketch/ops/search/fusion.h"
#include "ketch/ops/search/lineup.h"
#include "ketch/ops/search/search_memory.h"

#define ATTEMPT_MS (10 * SECOND_MS)
#define CHAIN_MS (30 * SECOND_MS)
/* Fusion needs some depth from each provider, whatever the limit. */
#define FUSED_MIN_HITS 10
#define FUSED_MAX_HITS 20

struct attempt {
	struct answer answer;
	struct error error;
	bool cached;
};

struct searching {
	struct client *client;
	struct query query;
	enum cache_use cache_use;
	struct lineup lineup;
	struct attempt *attempts; /* one for each of the lineup */
};

void search_request_release(struct search_request *request)
{
	strlist_release(&request->query.filters.sites);
	strlist_release(&request->query.filters.excluded_sites);
	strlist_release(&request->names);
}

static void searching_release(struct searching *searching)
{
	for (size_t i = 0; searching->attempts && i < searching->lineup.count; i++) {
		answer_release(&searching->attempts[i].answer);
		error_release(&searching->attempts[i].error);
	}
	free(searching->attempts);
	lineup_release(&searching->lineup);
}
DEFINE_AUTO_RELEASE(searching)

static bool recall(struct searching *searching, size_t index)
{
	struct attempt *attempt = &searching->attempts[index];

	attempt->cached = searching->cache_use != CACHE_BYPASS &&
			  search_recall(searching->client->config, &searching->lineup.calls[index],
					&searching->query, searching->cache_use == CACHE_ONLY,
					&attempt->answer);
	return attempt->cached;
}

static bool ask(struct searching *searching, size_t index, int64_t timeout_ms)
{
	const struct config *config = searching->client->config;
	struct api_call *call = &searching->lineup.calls[index];
	struct attempt *attempt = &searching->attempts[index];
	AUTO(error) struct error err = { 0 };

	if (searching->cache_use == CACHE_ONLY)
		return false;
	call->timeout_ms = timeout_ms;
	if (!api_ask(searching->client, call, &searching->query, &attempt->answer, &err)) {
		attempt->error = TAKE(err);
		if (attempt->answer.verdict == 429)
			search_let_rest(config, call, attempt->answer.retry_after_ms);
		return false;
	}
	if (searching->cache_use == CACHE_USE)
		search_remember(config, call, &searching->query, &attempt->answer);
	return true;
}

static void walk_chain(struct searching *searching)
{
	const struct config *config = searching->client->config;
	struct lineup *lineup = &searching->lineup;
	int64_t deadline_ms = monotonic_ms() + CHAIN_MS;
	size_t rested = lineup->count;

	for (size_t i = 0; i < lineup->count; i++)
		if (recall(searching, i))
			return;
	for (size_t i = rested, at = 0; i > 0; i--)
		if (search_is_resting(config, &lineup->calls[at])) {
			lineup_move_to_end(lineup, at);
			rested--;
		} else {
			at++;
		}
	for (size_t i = 0; i < lineup->count; i++) {
		int64_t left_ms = deadline_ms - monotonic_ms();

		if (left_ms <= 0) {
			error_set(&searching->attempts[i].error, ERROR_UPSTREAM,
				  "not tried within the chain's 30s");
		} else if (ask(searching, i, MIN(left_ms, ATTEMPT_MS))) {
			if (i >= rested)
				search_let_rest(config, &lineup->calls[i], 0);
			return;
		}
	}
}

static void try_in_turn(struct searching *searching, int64_t timeout_ms)
{
	for (size_t i = 0; i < searching->lineup.count; i++)
		if (recall(searching, i) || ask(searching, i, timeout_ms))
			return;
}

static size_t try_one(void *searching, size_t index)
{
	if (!recall(searching, index))
		ask(searching, index, ATTEMPT_MS);
	return 0;
}

static bool fail_as_unanswered(const struct searching *searching, struct error *err)
{
	const struct lineup *lineup = &searching->lineup;
	const struct attempt *attempts = searching->attempts;
	AUTO(strlist) struct strlist failures = { 0 };
	enum error_kind kind = attempts[0].error.kind;

	if (searching->cache_use == CACHE_ONLY)
		return fail(err, ERROR_NOT_FOUND,
			    "this search is not in the cache; run it once without --offline");
	for (size_t i = 0; i < lineup->count; i++) {
		strlist_addf(&failures, "%s: %s", lineup->calls[i].provider->id,
			     attempts[i].error.message);
		kind = attempts[i].error.kind == kind ? kind : ERROR_UPSTREAM;
	}

	AUTO_FREE char *list = strlist_join(&failures, "; ");

	if (lineup->count == 1)
		return fail(err, kind, "search failed: %s", list);
	return fail(err, kind, "search failed: all %zu backends failed (%s)", lineup->count, list);
}

static bool collect(const struct searching *searching, const struct search_request *request,
		    struct findings *findings, struct error *err)
{
	AUTO_FREE json_object **lists = xcalloc(searching->lineup.count, sizeof(*lists));

	findings->cached = true;
	for (size_t i = 0; i < searching->lineup.count; i++) {
		const struct attempt *attempt = &searching->attempts[i];
		const char *id = searching->lineup.calls[i].provider->id;

		if (attempt->error.kind)
			findings_add_error(findings, id, &attempt->error);
		if (!attempt->answer.results)
			continue;
		lists[findings->backends.count] = attempt->answer.results;
		findings_add_backend(findings, id, &attempt->answer);
		findings->cached &= attempt->cached;
	}
	if (findings->backends.count == 0)
		return fail_as_unanswered(searching, err);
	findings->is_fused = request->mode == SEARCH_MULTI;
	findings->results =
		findings->is_fused ? fuse(lists, &findings->backends) : json_object_get(lists[0]);
	findings_keep_allowed(findings, &searching->client->domains, request->query.limit);
	for (size_t i = 0; i < json_length(findings->results); i++)
		json_put_int(json_object_array_get_idx(findings->results, i), "rank",
			     request->query.filters.offset + (int64_t)i + 1);
	return true;
}

bool search_run(struct client *client, const struct search_request *request,
		struct findings *findings, struct error *err)
{
	const char *backend = request->backend ?: config_string(client->config, "backend");
	bool is_chain = request->mode == SEARCH_BACKEND && strcmp(backend, "auto") == 0;
	AUTO(searching)
	struct searching searching = {
		client, request->query, request->cache_use, { .searxng_url = request->searxng_url }
	};
	struct lineup *lineup = &searching.lineup;

	searching.query.keeps_spares =
		client->domains.allowed.count || client->domains.denied.count;
	if (!query_check(&request->query, err) ||
	    !config_permits(client->config, "searxng_url", request->searxng_url, err) ||
	    !config_permits(client->config, "backend",
			    request->mode == SEARCH_BACKEND ? request->backend : "several", err))
		return false;
	if (is_chain)
		lineup_add_chain(lineup, client->config);
	else if (!(request->mode == SEARCH_BACKEND
			   ? lineup_add_named(lineup, client, backend, err)
			   : lineup_add_list(lineup, client, &request->names, err)))
		return false;
	if (!lineup->count)
		return fail(
			err, ERROR_PRECONDITION,
			"config allow_backends lists no search provider that is set up; add one, or give a listed one its key");
	searching.attempts = xcalloc(lineup->count, sizeof(*searching.attempts));

	if (is_chain) {
		walk_chain(&searching);
	} else if (request->mode == SEARCH_MULTI) {
		searching.query.limit =
			MIN(MAX(request->query.limit, FUSED_MIN_HITS), FUSED_MAX_HITS);
		if (!batch_run(&(struct batch){ lineup->count, (int64_t)lineup->count, &searching,
						try_one },
			       err))
			return false;
	} else {
		lineup_shuffle(lineup);
		try_in_turn(&searching, request->mode == SEARCH_RANDOM ? ATTEMPT_MS : 0);
	}
	if (!task_check(err) || !collect(&searching, request, findings, err))
		return false;
	handles_put(client, findings->results);
	return true;
}
