#include "ketch/ops/api/api.h"
#include "ketch/ops/convert/matching.h"

#include "base/clock.h"
#include "base/utf8.h"
#include "ketch/config/keys.h"
#include "ketch/loop/task.h"
#include "ketch/ops/api/api_reply.h"
#include "ketch/ops/api/api_route.h"
#include "ketch/ops/api/api_sift.h"
#include "ketch/ops/convert/convert.h"
#include "ketch/ops/net/gate.h"
#include "ketch/providers/drafting.h"
#include "ketch/providers/hits.h"
#include "ketch/secrets/secrets.h"

/* In a message, unlike a page, even a short secret can be removed without harm. */
#define QUOTED_SECRET_MIN_BYTES 4
/* A limit by the second is worth waiting out. Any longer one is reported. */
#define SHORT_WAIT_MAX_MS (2 * SECOND_MS)

struct asking {
	const struct provider *provider;
	const struct query *query;
	bool is_probe;
	struct route route;
	struct strlist keys;
	struct answer *answer;
	const struct api_call *call;
};

void answer_release(struct answer *answer)
{
	results_release(&answer->results);
	generated_release(&answer->generated);
	buf_release(&answer->column);
	buf_release(&answer->html);
	draft_release(&answer->draft);
	fetch_reply_release(&answer->http);
	free(answer->final_url);
	warnings_release(&answer->warnings);
	*answer = (struct answer){ 0 };
}

bool api_has_key(const struct config *config, const struct api_call *call)
{
	AUTO(strlist) struct strlist keys = provider_keys(config, call->provider, call->named);

	return keys.count > 0;
}

bool api_lacks_key(const struct config *config, const struct api_call *call)
{
	enum key_need need = call->provider->key_need;

	return (need == KEY_REQUIRED || (need == KEY_UNLESS_NAMED && !call->named)) &&
	       !api_has_key(config, call);
}

static bool open_checked(struct route *route, struct client *client, const struct api_call *call,
			 struct error *err)
{
	const struct provider *provider = call->provider;
	AUTO_FREE char *setting = provider_key_setting(provider);

	if (!gate_check_backend(client->config, provider->id, err)) {
		AUTO(error) struct error ignored = { 0 };

		if (route_open(route, client, provider, call->instance_url, &ignored))
			audit_refusal(PURPOSE_PROVIDER, &route->endpoint, "allow_backends");
		return false;
	}
	if (api_lacks_key(client->config, call))
		return fail(err, ERROR_PRECONDITION, "%s needs a key; run: ketch config set %s KEY",
			    provider->id, setting);
	return route_open(route, client, provider, call->instance_url, err);
}

bool api_check(struct client *client, const struct api_call *call, struct error *err)
{
	AUTO(route) struct route route = { 0 };

	return open_checked(&route, client, call, err);
}

unsigned api_missed_filters(const struct config *config, const struct api_call *call,
			    const struct query *query)
{
	AUTO(exchange)
	struct exchange rehearsal = { .query = query,
				      .key = api_has_key(config, call) ? "any" : NULL };

	call->provider->build(&rehearsal);
	return filters_in(&query->filters) & ~rehearsal.applied;
}

/* A page may take many requests. Each has its own time, and together they have one size. */
static bool begin_part_of_page(struct route *route, const struct exchange *exchange,
			       struct error *err)
{
	const struct config *config = route->client->config;

	route->allowance = allowance_start(config, 0);
	return draft_size(&exchange->draft) + exchange->set_aside_bytes <=
		       config_number(config, "max_bytes") ||
	       fail(err, ERROR_UPSTREAM, "the page is larger than config max_bytes allows");
}

static bool carry(struct asking *asking, struct exchange *exchange, struct error *err)
{
	const struct api_call *call = asking->call;

	if (!call->provider->needs_browser)
		return route_send(&asking->route, exchange, err);
	return call->carry ? call->carry(call->carrier, &asking->route, exchange, err)
			   : fail(err, ERROR_PRECONDITION, "it runs only in a visible browser");
}

static bool send_request(struct exchange *exchange, struct error *err)
{
	struct asking *asking = exchange->sender;
	struct route *route = &asking->route;
	struct error pause = { 0 };

	exchange->status = exchange->verdict = 0;
	if ((exchange->query->url && !begin_part_of_page(route, exchange, err)) ||
	    !carry(asking, exchange, err))
		return false;

	bool is_fit = api_reply_examine(asking->provider, exchange, err);

	/* A pause that is too long to wait for spoils the next request, and not this reply. */
	if (exchange->backoff_ms > 0 &&
	    !pace_slow_down(route->endpoint.host, TAKE(exchange->backoff_ms), &pause))
		error_release(&pause);
	return is_fit;
}

static bool converse(const struct asking *asking, struct exchange *exchange, struct error *err)
{
	const struct provider *provider = asking->provider;
	struct answer *answer = asking->answer;

	answer->plan =
		asking->is_probe && provider->probe ? provider->probe(exchange) : PROBE_BY_SEARCH;
	if (answer->plan == PROBE_TOO_COSTLY)
		return true;
	if (answer->plan != PROBE_BY_SEARCH)
		return send_request(exchange, err);
	if (provider->build)
		provider->build(exchange);
	if ((provider->build && !send_request(exchange, err)) ||
	    !(provider->read ?: hits_read)(exchange, err))
		return false;
	if ((provider->kind == PROVIDES_SEARCH || provider->kind == PROVIDES_ONIONS) &&
	    !exchange->results.count &&
	    (exchange->unreadable || (asking->is_probe && exchange->page.parsed == PARSED_PAGE)))
		return fail(err, ERROR_UPSTREAM, UNKNOWN_LAYOUT);
	api_sift(exchange, answer);
	answer->generated = generated_of_page(&exchange->page, provider->id);
	answer->parsed = (enum parsed)exchange->page.parsed;
	utf8_add_safe_text(&answer->column, buf_span(&exchange->page.column));
	utf8_add_safe_text(&answer->html, buf_span(&exchange->page.html));
	answer->draft = TAKE(exchange->draft);
	answer->is_private = exchange->is_private;
	answer->http = TAKE(exchange->http);
	answer->final_url = TAKE(exchange->final_url);
	answer->warnings = TAKE(exchange->warnings);
	return true;
}

static bool try_key(struct asking *asking, const char *key, struct error *err)
{
	AUTO(exchange)
	struct exchange exchange = {
		.query = asking->query,
		.domains = &asking->route.client->domains,
		.key = key,
		.endpoint = asking->route.base,
		.retry_after_ms = -1,
		.send = send_request,
		.sender = asking,
		.find_line = matching_find_line,
	};
	bool answered = converse(asking, &exchange, err);

	asking->answer->verdict = exchange.verdict;
	asking->answer->retry_after_ms = exchange.retry_after_ms;
	return answered;
}

static bool is_refusal(int verdict)
{
	return verdict == 401 || verdict == 403;
}

static bool blames_key(int verdict)
{
	return is_refusal(verdict) || verdict == 402 || verdict == 429;
}

static bool try_keys(struct asking *asking, struct error *err)
{
	uint32_t count = (uint32_t)asking->keys.count, first = arc4random_uniform(count);

	if (try_key(asking, count ? asking->keys.items[first] : NULL, err))
		return true;
	if (count < 2 || !blames_key(asking->answer->verdict))
		return false;

	uint32_t second = (first + 1 + arc4random_uniform(count - 1)) % count;

	return try_key(asking, asking->keys.items[second], err) ||
	       fail_within(err, "key %u of %u, after key %u", second + 1, count, first + 1);
}

static bool try_with_patience(struct asking *asking, struct error *err)
{
	if (try_keys(asking, err))
		return true;

	int64_t wait_ms = asking->answer->retry_after_ms, until_ms = monotonic_ms() + wait_ms;

	if (asking->is_probe || asking->answer->verdict != 429 || wait_ms <= 0 ||
	    wait_ms > SHORT_WAIT_MAX_MS || until_ms >= asking->route.allowance.deadline_ms)
		return false;
	error_release(err);
	return task_sleep_until(until_ms + 1, err) && try_keys(asking, err);
}

static void remove_secret(struct buf *message, const char *secret)
{
	if (strlen(secret) >= QUOTED_SECRET_MIN_BYTES)
		secrets_remove(message, secret);
}

/* Nothing answered at SearXNG's default address. A probe's row has a fix of its own. */
static bool lacks_instance(const struct asking *asking, const struct error *err)
{
	return strcmp(asking->provider->id, "searxng") == 0 && !asking->route.is_replaced &&
	       !asking->is_probe && !asking->answer->verdict && err->kind == ERROR_UPSTREAM;
}

/* Adds the fix to the cause, and takes out what the server echoed. */
static void explain(struct asking *asking, struct error *err)
{
	const struct route *route = &asking->route;
	json_object *headers = route_headers_for(route, route->endpoint.origin);
	AUTO_FREE char *setting = provider_key_setting(asking->provider);
	AUTO(strlist) struct strlist names = { 0 };
	AUTO(buf) struct buf message = { 0 };
	int verdict = asking->answer->verdict;

	buf_add_string(&message, err->message);
	secrets_redact(&message);
	for (size_t i = 0; i < asking->keys.count; i++)
		remove_secret(&message, asking->keys.items[i]);
	if (headers) {
		json_object_object_foreach(headers, name, value) {
			strlist_add(&names, name);
			remove_secret(&message, json_object_get_string(value));
		}
	}
	if (asking->provider->key_need != KEY_NONE &&
	    (is_refusal(verdict) || verdict == 402 || (verdict == 429 && !asking->keys.count)))
		buf_addf(&message, "; to use %s key, run: ketch config set %s KEY",
			 asking->keys.count ? "another" : "a", setting);
	if (lacks_instance(asking, err))
		buf_add_string(&message, "; run: ketch searxng up, or set config searxng_url");
	error_set(err, err->kind, "%s", buf_string(&message));
	asking->answer->met_gateway = names.count && (is_refusal(verdict) || route->left_origin);
	if (asking->answer->met_gateway) {
		AUTO_FREE char *list = strlist_join(&names, ", ");

		error_prefix(err, "%s %s the headers %s from config http_headers",
			     route->endpoint.origin,
			     route->left_origin ? "redirected elsewhere despite" : "may not accept",
			     list);
	}
}

static bool ask(struct client *client, const struct api_call *call, struct asking asking,
		struct error *err)
{
	struct route *route = &asking.route;
	bool answered = open_checked(route, client, call, err);

	if (answered) {
		asking.call = call;
		if (!call->provider->needs_browser)
			fetcher_warm(route->is_trusted ? &provider_fetcher : &web_fetcher, client);
		convert_warm(NULL, NULL);
		if (route->is_trusted)
			asking.keys = provider_keys(client->config, call->provider, call->named);
		route->purpose = asking.is_probe ? PURPOSE_PROBE : PURPOSE_PROVIDER;
		route->gap_ms = asking.is_probe ? 0 : call->provider->gap_ms;
		route->allowance = (asking.query->wants_onions
					    ? allowance_start_slow
					    : allowance_start)(client->config, call->timeout_ms);
		answered = try_with_patience(&asking, err);
		if (!answered && err->kind != ERROR_CANCELLED && !err->handoff)
			explain(&asking, err);
	}
	route_release(route);
	strlist_release(&asking.keys);
	return answered;
}

bool api_ask(struct client *client, const struct api_call *call, const struct query *query,
	     struct answer *answer, struct error *err)
{
	return ask(client, call, (struct asking){ call->provider, query, .answer = answer }, err);
}

bool api_probe(struct client *client, const struct api_call *call, struct answer *answer,
	       struct error *err)
{
	static const struct query smallest = { .text = "ketch", .limit = 1 };

	return ask(client, call,
		   (struct asking){ call->provider, &smallest, .is_probe = true, .answer = answer },
		   err);
}
