#include "ketch/ops/browser/relay.h"

#include "base/alloc.h"
#include "base/limits.h"
#include "ketch/loop/task.h"
#include "ketch/ops/browser/relay_headers.h"
#include "ketch/ops/net/robots.h"

#define IN_FLIGHT_MAX 16

void relay_release(struct relay *relay)
{
	url_release(&relay->home);
	records_release(&relay->hops, &hop_type);
	url_release(&relay->document);
	fetch_reply_release(&relay->reply);
	error_release(&relay->refusal);
	records_release(&relay->sources, &hop_type);
	error_release(&relay->first_failure);
}

static void note_source(struct relay *relay, const struct url *url, const char *address)
{
	const struct hop *known = relay->sources.items;

	for (size_t i = 0; i < relay->sources.count; i++)
		if (strcmp(known[i].url, url->origin) == 0 &&
		    span_equals(span_of(known[i].address), address ?: ""))
			return;
	hops_add(&relay->sources, url->origin, address);
}

/* Pages query with POST. The other methods are only for changing things, and ketch reads. */
static bool check_method(const struct want *want, const struct url *url, struct error *err)
{
	return span_is_among(span_of(want->method), "GET HEAD OPTIONS POST") ||
	       fail(err, ERROR_UPSTREAM, "a page may not send %s to %s", want->method, url->text);
}

static bool take_turn(struct relay *relay, struct error *err)
{
	while (relay->in_flight == IN_FLIGHT_MAX)
		if (!task_wait((struct wait){ .topic = relay }, err))
			return false;
	if (++relay->requests > RENDER_REQUESTS_MAX || relay->bytes > BODY_MAX_BYTES)
		return fail(err, ERROR_UPSTREAM,
			    "the page passes the limit of %d requests or 256 MiB",
			    RENDER_REQUESTS_MAX);
	relay->in_flight++;
	return true;
}

static enum purpose purpose_of(const struct want *want)
{
	return want->is_document ? PURPOSE_PAGE : PURPOSE_SUBRESOURCE;
}

/* Whether a request may carry the jar's cookies, and the password of the URL that was asked for. */
static bool acts_for_user(const struct relay *relay, const struct want *want, const struct url *url)
{
	return !want->is_foreign && !relay->has_left &&
	       request_stays_within_site(&want->headers, url, &relay->home);
}

static bool exchange(struct relay *relay, const struct want *want, const struct url *url,
		     int64_t crawl_delay_ms, struct fetch_reply *reply, struct error *err)
{
	bool uses_jar = acts_for_user(relay, want, url);

	/* The page may be open to all, and its site's API not. */
	if (uses_jar && !page_actions_admit(relay->actions, relay->client, url, &relay->refusal))
		return fail_as(err, &relay->refusal);
	if (!check_method(want, url, err) || !take_turn(relay, err))
		return false;
	if (uses_jar)
		client_note_secrets(relay->client, url);

	AUTO(strlist)
	struct strlist headers =
		headers_for_site(relay->client, relay->session, &want->headers, url, uses_jar);
	struct allowance allowance = allowance_start(relay->client->config, 0);
	struct hop_request request = {
		.fetcher = &web_fetcher,
		.purpose = purpose_of(want),
		.url = url,
		.method = want->method,
		.headers = headers,
		.body = want->body,
		.crawl_delay_ms = crawl_delay_ms,
		.allowance = &allowance,
	};
	bool answered = hop_fetch(relay->client, &request, reply, err);

	relay->in_flight--;
	relay->bytes += (int64_t)(want->body.len + reply->body.len);
	task_announce(relay);
	return answered;
}

/* The browser follows a redirect itself, so that its same-origin policy sees where it leads. */
static bool fetch(struct relay *relay, const struct want *want, const struct url *url,
		  int64_t crawl_delay_ms, struct fetch_reply *reply, struct error *err)
{
	AUTO(url) struct url next = url_copy(url);

	if (!exchange(relay, want, url, crawl_delay_ms, reply, err))
		return false;
	note_source(relay, url, reply->address);
	return !fetch_reply_is_redirect(reply) ||
	       web_follow(relay->client, purpose_of(want), &next, reply, err);
}

static void hand_over(struct supply *supply, struct fetch_reply *reply)
{
	supply->status = reply->status;
	supply->headers = headers_for_browser(reply);
	supply->body = TAKE(reply->body);
}

static bool check_move(const struct relay *relay, const struct url *to, struct error *err)
{
	const struct redirect_guard *guard = &relay->guard;

	if (relay->hops.count > REDIRECTS_MAX)
		return fail_as_redirect_loop(relay->home.text, err);
	return web_check_downgrade(relay->client, &relay->document, to, err) &&
	       (!guard->admits || guard->admits(guard->arg, to, err));
}

static bool can_be_shown(const struct fetch_reply *reply, const struct url *url)
{
	const char *type = fetch_reply_header(reply, "content-type");

	return fetch_reply_is_redirect(reply) ||
	       (reply->body.len && fetch_reply_format(reply, url->text)->is_web_text &&
		(!type || strcasestr(type, "html")));
}

static bool serve_first(struct relay *relay, const struct want *want, struct supply *supply)
{
	relay->requests++;
	relay->number = want->number;
	relay->document = url_copy(&relay->home);
	relay->reply.status = supply->status = relay->first->status;
	supply->headers = headers_for_browser(relay->first);
	buf_add_span(&supply->body, buf_span(&relay->first->body));
	return true;
}

static bool serve_document(struct relay *relay, const struct want *want, struct url *url,
			   struct supply *supply, struct error *err)
{
	AUTO(fetch_reply) struct fetch_reply reply = { 0 };
	bool is_move = relay->document.text || strcmp(url->origin, relay->home.origin) != 0;
	int64_t crawl_delay_ms;

	if (!is_move && relay->first)
		return serve_first(relay, want, supply);
	if ((is_move && !check_move(relay, url, err)) ||
	    !robots_check(relay->client, url, &crawl_delay_ms, err) ||
	    !fetch(relay, want, url, crawl_delay_ms, &reply, err) ||
	    !robots_check_reply(relay->client, url, &reply, err))
		return false;
	/* A later move may have overtaken this one. */
	if (want->number < relay->number || (is_move && reply.status == STATUS_STAY)) {
		supply->status = STATUS_STAY;
		return true;
	}
	/* Others may have been served meanwhile. */
	if (is_move && !check_move(relay, url, err))
		return false;
	if (is_move)
		hops_add(&relay->hops, url->text, reply.address);
	relay->has_left |= !hosts_are_same_site(url->host, relay->home.host);
	relay->is_final = !can_be_shown(&reply, url);
	if (!relay->is_final)
		hand_over(supply, &reply);
	url_release(&relay->document);
	fetch_reply_release(&relay->reply);
	relay->document = TAKE(*url);
	relay->number = want->number;
	relay->reply = TAKE(reply);
	return true;
}

static bool serve_part(struct relay *relay, const struct want *want, const struct url *url,
		       struct supply *supply, struct error *err)
{
	AUTO(fetch_reply) struct fetch_reply reply = { 0 };
	bool is_own = hosts_are_same_site(url->host, relay->home.host);
	int64_t crawl_delay_ms = 0;

	/* A frame's text is read, so it is a page as far as robots.txt goes. */
	if (want->is_frame && !robots_check(relay->client, url, &crawl_delay_ms, err))
		return false;
	if (!fetch(relay, want, url, crawl_delay_ms, &reply, err)) {
		relay->is_partial |=
			err->kind == ERROR_PRECONDITION || (is_own && err->kind != ERROR_CANCELLED);
		return false;
	}
	relay->is_partial |= is_own && (reply.status >= 500 || reply.status == 429);
	hand_over(supply, &reply);
	return true;
}

static bool serve(struct relay *relay, const struct want *want, struct supply *supply,
		  struct error *err)
{
	AUTO(url) struct url url = { 0 };

	if (!url_parse(&url, want->url, err))
		return fail(err, ERROR_UPSTREAM, "the page asked for an %s", err->message);
	if (!url.credentials && strcmp(url.origin, relay->home.origin) == 0 &&
	    acts_for_user(relay, want, &url))
		url.credentials = xstrdup_optional(relay->home.credentials);
	return want->is_document ? serve_document(relay, want, &url, supply, err)
				 : serve_part(relay, want, &url, supply, err);
}

void relay_serve(void *arg, const struct want *want, struct supply *supply)
{
	struct relay *relay = arg;
	AUTO(error) struct error err = { 0 };
	struct error *kept = want->is_document ? &relay->refusal : &relay->first_failure;

	if (relay->is_final || relay->refusal.kind || serve(relay, want, supply, &err) ||
	    err.kind == ERROR_CANCELLED)
		return;
	relay->failures++;
	if (!kept->kind)
		*kept = TAKE(err);
}
