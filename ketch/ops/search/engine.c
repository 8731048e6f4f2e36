#include "ketch/ops/search/engine.h"

#include "base/alloc.h"
#include "ketch/log/console.h"
#include "ketch/ops/api/api_page.h"
#include "ketch/ops/api/api_route.h"
#include "ketch/ops/net/gate.h"
#include "ketch/ops/net/robots.h"
#include "ketch/ops/person/handoff.h"
#include "ketch/ops/person/question.h"
#include "ketch/ops/search/search_memory.h"
#include "ketch/providers/hits.h"

#define OVERVIEW_PATIENCE_MS (8 * SECOND_MS)

/* One question to one engine, which may take a second request. */
struct engine_use {
	struct approval *approval;
	size_t index;
	const struct api_call *call;
	struct browser_choice choice;
	bool was_throwaway;

	const struct url *wanted; /* the page of results, as the provider asks for it */
	bool awaits_enter;
	bool is_at_check;	 /* when its page was last judged */
	size_t first_target_len; /* 0 until the first request has been answered */
	char *entered_url;	 /* to which the person's Enter led, or NULL */
	char *entered_query;	 /* if they changed it */
};

static struct hop_request request_for(const struct route *route, const struct url *url,
				      const char *query)
{
	return (struct hop_request){ .purpose = PURPOSE_PROVIDER,
				     .url = url,
				     .crawl_delay_ms = route->gap_ms,
				     .backend = route->backend,
				     .query = query,
				     .to_endpoint = true,
				     .to_instance = route->is_instance };
}

bool engine_check(struct client *client, const struct api_call *call, const char *query,
		  struct error *err)
{
	AUTO(route) struct route route = { 0 };

	if (!route_open(&route, client, call->provider, NULL, err))
		return false;

	struct hop_request request = request_for(&route, &route.endpoint, query);

	if (!gate_check(client, &request, err))
		return false;
	return handoff_check_not_declined(route.endpoint.origin, err) ||
	       fail_within(err, "it showed a bot check");
}

static struct span without_last_slash(const char *path)
{
	return span_without_suffix(span_of(path), "/");
}

/*
 * An engine's site also has the person's mail and account, and their other searches. So of all its
 * pages only the results for this query are read, or those for what they sent with Enter.
 */
static bool shows_results(const struct engine_use *use, const struct url *url)
{
	const struct url *wanted = use->wanted;
	AUTO_FREE char *path = span_dup(without_last_slash(wanted->path));
	AUTO_FREE char *sent = url_form_field(wanted->text, "q"),
		       *shown = url_form_field(url->text, "q");

	if (strcmp(host_without_www(url->host), host_without_www(wanted->host)) != 0 ||
	    !span_equals(without_last_slash(url->path), path))
		return false;
	/* The form of a check may lead back by POST. */
	if (!shown)
		return !use->call->provider->needs_approval;
	return use->awaits_enter ? *shown != '\0' : span_equals(span_of(sent), shown);
}

static bool judge(struct visit *visit, enum sight *sight, struct error *err)
{
	struct engine_use *use = visit->arg;
	AUTO(results_page) struct results_page page = { 0 };

	if (!api_page_read(NULL, use->call->provider->layout, visit->view_url.text,
			   visit->view.status ?: 200, VIEW_TYPE, buf_span(&visit->view.html), false,
			   &page, err))
		return false;
	use->is_at_check = page.is_check;
	if (page.is_check)
		*sight = SIGHT_CHECK;
	else if (!shows_results(use, &visit->view_url))
		*sight = use->awaits_enter ? SIGHT_NOTHING_YET : SIGHT_ELSEWHERE;
	else if (page.awaits_answer)
		*sight = SIGHT_UNFINISHED;
	else
		*sight = page.hits.len || page.is_empty ? SIGHT_CERTAIN : SIGHT_LIKELY;
	return true;
}

/* With the query in its box, and the filters for its form to keep. */
static bool locate_home(const struct route *route, const struct url *wanted, struct url *home,
			struct error *err)
{
	AUTO(buf) struct buf text = { 0 };
	char joint = '?';

	buf_addf(&text, "%s/", route->base);
	for (struct span rest = span_of(wanted->query); rest.len; joint = '&') {
		struct span parameter = span_cut(&rest, '&');

		if (!span_starts(parameter, "num="))
			buf_addf(&text, "%c%.*s", joint, SPAN_ARGS(parameter));
	}
	return url_parse(home, text.data, err);
}

static bool await_enter(struct engine_use *use, struct visit *visit, struct error *err)
{
	const struct config *config = visit->client->config;
	enum visit_end end;

	if (!visit_show(visit, err))
		return false;
	console_say(
		"To send this search to %s, press Enter in the browser. To refuse, close its tab",
		use->wanted->host);
	if (!visit_watch(visit, config_number(config, "handoff_timeout"),
			 !config_bool(config, "handoff"), &end, err))
		return false;
	if (end == VISIT_AT_CHECK)
		return handoff_open_page(visit, end, err);
	if (end != VISIT_READ && use->is_at_check)
		return handoff_give_up(visit, end, err);
	if (end != VISIT_READ)
		return approval_withdraw(use->approval, use->index, end == VISIT_CLOSED, err);

	AUTO_FREE char *proposed = url_form_field(use->wanted->text, "q");
	AUTO_FREE char *entered = url_form_field(visit->view_url.text, "q");

	use->entered_url = xstrdup(visit->view_url.text);
	if (strcmp(proposed, entered) != 0)
		use->entered_query = question_visible_text(entered);
	return true;
}

/* The second request is ketch's own idea, so the person is not troubled with its check. */
static bool await_results(const struct engine_use *use, struct visit *visit, struct error *err)
{
	enum visit_end end;

	if (!visit_load(visit, &end, err))
		return false;
	if (end == VISIT_READ)
		return true;
	return use->first_target_len ? fail(err, ERROR_UPSTREAM, "it gave no second page")
				     : handoff_open_page(visit, end, err);
}

/* After Enter the query is the person's, so a second request adds to their URL and not to ours. */
static bool locate(const struct engine_use *use, const struct route *route,
		   const struct exchange *exchange, struct url *url, struct error *err)
{
	if (!use->entered_url)
		return route_locate(route, exchange, url, err);

	AUTO_FREE char *text = xasprintf("%s%s", use->entered_url,
					 exchange->request.target.data + use->first_target_len);

	return url_parse(url, text, err);
}

static bool open_in_turn(const struct engine_use *use, struct visit *visit, struct error *err)
{
	const struct config *config = visit->client->config;
	int64_t crawl_delay_ms = 0;

	/* A query that the person approved is their own, and no crawler's. */
	if (!use->call->provider->needs_approval &&
	    !robots_obey(visit->client, visit->request.url, &crawl_delay_ms, err))
		return false;
	visit->request.crawl_delay_ms = MAX(visit->request.crawl_delay_ms, crawl_delay_ms);
	if (!search_await_turn(config, use->call, err) || !visit_open(visit, err))
		return false;
	search_end_turn(config, use->call);
	return true;
}

static bool fail_with_verdict(struct exchange *exchange, struct error *err)
{
	if (!err->handoff)
		return false;
	/* Where no person can help, the engine rests as after a rate limit. */
	if (span_is_among(span_of(err->handoff), "off unavailable"))
		exchange->verdict = 429;
	err->attempts = 1;
	return fail_within(err, "it showed a bot check");
}

static bool carry(void *arg, struct route *route, struct exchange *exchange, struct error *err)
{
	struct engine_use *use = arg;
	const struct config *config = route->client->config;
	AUTO(url) struct url wanted = { 0 }, home = { 0 };

	use->wanted = &wanted;
	use->awaits_enter =
		use->approval->permits[use->index].kind == PERMIT_ENTER && !use->entered_url;

	AUTO(visit)
	struct visit visit = {
		.client = route->client,
		.request = request_for(route, use->awaits_enter ? &home : &wanted,
				       exchange->query->text),
		.choice = use->choice,
		.patience_ms = use->call->provider->layout == LAYOUT_GOOGLE_AI
				       ? config_number(config, "browser_timeout")
				       : OVERVIEW_PATIENCE_MS,
		.judge = judge,
		.arg = use,
	};
	bool is_read = locate(use, route, exchange, &wanted, err) &&
		       (!use->awaits_enter || locate_home(route, &wanted, &home, err)) &&
		       open_in_turn(use, &visit, err) &&
		       (use->awaits_enter ? await_enter(use, &visit, err)
					  : await_results(use, &visit, err));

	use->wanted = NULL;
	if (!is_read)
		return fail_with_verdict(exchange, err);
	search_end_turn(config, use->call);
	use->was_throwaway |= visit.was_throwaway;
	use->first_target_len = exchange->request.target.len;
	exchange->is_private = use->choice.is_incognito;
	free(exchange->final_url);
	exchange->final_url = xstrdup(visit.view_url.text);
	visit_take_reply(&visit, &exchange->http);
	return true;
}

static struct engine_notes notes_of(struct browser_choice choice)
{
	return (struct engine_notes){ choice_browser_name(choice), choice_profile_name(choice),
				      choice_may_be_stored(choice) };
}

struct engine_notes engine_notes_of_stored(void)
{
	return notes_of((struct browser_choice){ 0 });
}

bool engine_ask(struct approval *approval, size_t index, struct answer *answer,
		struct engine_notes *notes, struct error *err)
{
	struct api_call call = approval->order->calls[index];
	struct engine_use use = { approval, index, &call };

	assert(approval->permits[index].kind != PERMIT_NONE);
	call.carry = carry;
	call.carrier = &use;

	bool answered = browsers_choose(&approval->browsers, approval->permits[index].is_incognito,
					&use.choice, err) &&
			api_ask(approval->client, &call, approval->query, answer, err);

	*notes = notes_of(use.choice);
	if (use.choice.is_second_best)
		warnings_add(&answer->warnings, WARN_OTHER_PROFILE, SECOND_BEST_WARNING);
	if (use.was_throwaway)
		warnings_add(&answer->warnings, WARN_OTHER_PROFILE, THROWAWAY_WARNING);
	notes->may_be_stored &= !use.was_throwaway;
	if (use.entered_query && (approval->is_chain || approval->order->count == 1)) {
		approval_edit_query(approval, use.entered_query);
	} else if (use.entered_query) {
		notes->may_be_stored = false;
		warnings_add(&answer->warnings, WARN_PARTIAL_RESULTS,
			     "the person had %s search for this instead: %s", call.provider->id,
			     use.entered_query);
	}
	free(use.entered_url);
	free(use.entered_query);
	return answered;
}
