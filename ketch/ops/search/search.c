#include "ketch/ops/search/search.h"

#include "base/alloc.h"
#include "ketch/log/audit.h"
#include "ketch/ops/pages/handle.h"
#include "ketch/ops/search/fusion.h"
#include "ketch/ops/search/own_routes.h"
#include "ketch/ops/search/searching.h"
#include "ketch/providers/filters.h"

void search_request_release(struct search_request *request)
{
	strlist_release(&request->query.filters.sites);
	strlist_release(&request->query.filters.excluded_sites);
	strlist_release(&request->names);
}

static bool fail_as_unanswered(const struct searching *searching, struct error *err)
{
	const struct provider_order *order = &searching->order;
	const struct attempt *attempts = searching->attempts;
	AUTO(strlist) struct strlist failures = { 0 };
	enum error_kind kind = attempts[0].error.kind;

	if (searching->cache_use == CACHE_ONLY)
		return fail(err, ERROR_NOT_FOUND,
			    "this search is not in the cache; run it once without %s",
			    option_name("offline"));
	for (size_t i = 0; i < order->count; i++) {
		strlist_addf(&failures, "%s: %s", order->calls[i].provider->id,
			     attempts[i].error.message);
		kind = attempts[i].error.kind == kind ? kind : ERROR_UPSTREAM;
	}

	AUTO_FREE char *list = strlist_join(&failures, "; ");

	if (searching->approval.refusal.kind && !searching->approval.has_gone_on)
		kind = ERROR_PRECONDITION;
	if (order->count == 1)
		error_set(err, kind, "search failed: %s", list);
	else
		error_set(err, kind, "search failed: all %zu backends failed (%s)", order->count,
			  list);
	for (size_t i = 0; i < order->count && !err->handoff; i++)
		if (attempts[i].error.handoff) {
			err->refusal = attempts[i].error.refusal;
			err->attempts = attempts[i].error.attempts;
			err->handoff = attempts[i].error.handoff;
			err->advice = attempts[i].error.advice;
		}
	return false;
}

static void warn_of_gaps(const struct searching *searching, struct findings *findings)
{
	const struct provider_order *order = &searching->order;
	AUTO(strlist) struct strlist missing = { 0 };

	for (size_t i = 0; i < order->skipped.count; i++)
		warnings_add(&findings->warnings, WARN_BACKEND_SKIPPED,
			     "config search_order: skipped %s", order->skipped.items[i]);
	for (size_t i = 0; findings->is_fused && i < order->count; i++)
		if (searching->attempts[i].state < ANSWERED)
			strlist_add(&missing, order->calls[i].provider->id);

	AUTO_FREE char *names = strlist_join(&missing, ", ");

	if (missing.count)
		warnings_add(&findings->warnings, WARN_PARTIAL_RESULTS,
			     "these results lack those of %s, which %s", names,
			     searching->cache_use == CACHE_ONLY ? "the cache does not hold"
								: "failed");
	if (order->count > 1 && findings->off_site && !findings->results.count)
		warnings_add(
			&findings->warnings, WARN_PARTIAL_RESULTS,
			"every hit was from another site, so the providers may have ignored the site filters");
}

static char *handle_for(const struct client *client, const char *text)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	return client_locate(client, text, &url, NULL, &ignored) ? handle_of_url(&url)
								 : xstrdup("");
}

static bool collect(const struct searching *searching, const struct search_request *request,
		    struct findings *findings, struct error *err)
{
	AUTO_FREE struct results *lists = xcalloc(searching->order.count, sizeof(*lists));
	int64_t rank = 0;

	findings->cached = true;
	findings->is_fused = request->mode == SEARCH_MULTI;
	for (size_t i = 0; i < searching->order.count; i++) {
		struct attempt *attempt = &searching->attempts[i];
		const struct api_call *call = &searching->order.calls[i];
		const struct permit *permit = &searching->approval.permits[i];

		if (permit->is_withheld) {
			warnings_add(&findings->warnings, WARN_BACKEND_SKIPPED, "skipped %s: %s",
				     call->provider->id, attempt->error.message);
		} else if (attempt->error.kind && !permit->is_passed_over) {
			findings->errors = findings->errors ?: json_new_object();
			json_put_string(findings->errors, call->provider->id,
					attempt->error.message);
		}
		if (findings->is_fused ? attempt->state < ANSWERED : attempt != searching->chosen)
			continue;
		lists[findings->backends.count] = attempt->answer.results;
		findings_add_backend(findings, call->provider, &searching->query, &attempt->answer);
		findings_take_page(findings, call->provider, &searching->query, request->max_chars,
				   &attempt->answer);
		findings->via = findings->via ?: attempt->notes.via;
		findings->profile = findings->profile ?: attempt->notes.profile;
		if (attempt->state == ANSWERED)
			findings->approved = findings->approved ?: permit_name(permit);
		findings->cached &= attempt->state == RECALLED;
		if (request->query.filters.offset &&
		    !(api_missed_filters(searching->client->config, call, &searching->query) &
		      FILTER_OFFSET))
			rank = request->query.filters.offset;
	}
	if (findings->backends.count == 0)
		return fail_as_unanswered(searching, err);
	if (strcmp(searching->query.text, request->query.text) != 0)
		findings->edited_query = xstrdup(searching->query.text);
	findings->results = findings->is_fused ? fuse(lists, &findings->backends)
					       : TAKE(searching->chosen->answer.results);
	findings_keep_allowed(findings, &searching->client->domains, request->query.limit);
	/* In a fusion, one provider can make up for another. */
	if ((int64_t)findings->results.count == request->query.limit)
		warnings_withdraw(&findings->warnings, WARN_LIMIT_NOT_REACHED);
	warn_of_gaps(searching, findings);
	FOR_EACH_RESULT(hit, &findings->results) {
		hit->web.rank = ++rank;
		hit->web.handle =
			results_own(&findings->results, handle_for(searching->client, hit->url));
	}
	return true;
}

static bool fail_for_lack_of_providers(const struct provider_order *order, struct error *err)
{
	AUTO_FREE char *reasons = strlist_join(&order->skipped, "; ");

	if (order->skipped.count)
		return fail(
			err, ERROR_PRECONDITION,
			"no provider of config search_order can run (%s); set one up, or list another",
			reasons);
	return fail(
		err, ERROR_PRECONDITION,
		"config allow_backends lists no search provider that is set up; add one, or give a listed one its key");
}

/* Of a chain, only those that send a page are kept. */
static bool keep_senders_of_html(struct provider_order *order, const struct search_request *request,
				 struct error *err)
{
	size_t kept = 0;

	if (request->mode == SEARCH_MULTI || request->cache_use == CACHE_ONLY)
		return fail(err, ERROR_VALIDATION,
			    "%s asks one provider for its page, so it cannot go with %s",
			    option_name("raw"),
			    option_name(request->mode == SEARCH_MULTI ? "multi" : "offline"));
	for (size_t i = 0; i < order->count; i++)
		if (order->calls[i].provider->layout)
			order->calls[kept++] = order->calls[i];
	order->count = kept;
	return kept || fail(err, ERROR_VALIDATION,
			    "%s needs a provider that sends HTML; choose one such as ddg with %s",
			    option_name("raw"), option_name("backend"));
}

/* An engine that cannot run is left out of a chain. To name one is an error. */
static bool find_browsers(struct searching *searching, bool is_chain, struct error *err)
{
	struct provider_order *order = &searching->order;
	AUTO(error) struct error obstacle = { 0 };
	size_t kept = 0;
	bool has_looked = searching->cache_use == CACHE_ONLY;

	for (size_t i = 0; i < order->count; i++) {
		const struct provider *provider = order->calls[i].provider;

		if (provider->needs_browser && !has_looked) {
			has_looked = true;
			if (!browsers_find(searching->client, &searching->approval.browsers,
					   &obstacle) &&
			    (!is_chain || obstacle.kind == ERROR_CANCELLED))
				return fail_as(err, &obstacle) ||
				       fail_within(err, "%s cannot run", provider->id);
		}
		if (provider->needs_browser && obstacle.kind)
			strlist_addf(&order->skipped, "%s: %s", provider->id, obstacle.message);
		else
			order->calls[kept++] = order->calls[i];
	}
	order->count = kept;
	return true;
}

static bool note_recall(const struct searching *searching, struct error *err)
{
	for (size_t i = 0; i < searching->order.count; i++)
		if (searching->attempts[i].state == RECALLED)
			return audit_cache_read(PURPOSE_PROVIDER, NULL, searching->query.text, err);
	return true;
}

static bool add_chosen(struct provider_order *order, struct client *client,
		       const struct search_request *request, const char *backend, struct error *err)
{
	if (request->query.wants_onions)
		return provider_order_add_onions(order, client, !request->backend, err);
	return request->mode == SEARCH_BACKEND
		       ? provider_order_add_named(order, client, backend, err)
		       : provider_order_add_list(order, client, &request->names, err);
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
	struct provider_order *order = &searching.order;

	client->cache_use = request->cache_use;
	searching.query.keeps_spares =
		client->domains.allowed.count || client->domains.denied.count;
	search_imply_locale(&searching.query.filters, client->config);
	if (!query_check(&request->query, err) ||
	    !config_permits(client->config, "searxng_url", request->searxng_url, err) ||
	    !config_permits(client->config, "backend",
			    request->mode == SEARCH_BACKEND ? request->backend : "several", err))
		return false;
	if (is_chain)
		provider_order_add_chain(order, client->config);
	else if (!add_chosen(order, client, request, backend, err))
		return false;
	if (request->cache_use != CACHE_ONLY &&
	    !provider_order_ready_instance(order, client,
					   strlist_contains(&request->names, "searxng"),
					   &findings->warnings, err))
		return false;
	searching.approval =
		(struct approval){ client, order, &searching.query, request->mode != SEARCH_MULTI };
	if (!find_browsers(&searching, is_chain, err))
		return false;
	if (!order->count)
		return fail_for_lack_of_providers(order, err);
	if (request->query.wants_html && !keep_senders_of_html(order, request, err))
		return false;
	return searching_ask(&searching, request, is_chain, err) && note_recall(&searching, err) &&
	       collect(&searching, request, findings, err);
}
