#include "ketch/ops/net/web.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "ketch/config/locale.h"
#include "ketch/cookies/set_cookie.h"
#include "ketch/ops/net/replies.h"
#include "ketch/ops/net/retry.h"
#include "ketch/ops/net/robots.h"
#include "ketch/secrets/secrets.h"

void web_response_release(struct web_response *response)
{
	fetch_reply_release(&response->reply);
	records_release(&response->hops, &hop_type);
	url_release(&response->url);
	cookie_jar_release(&response->cookies);
}

void hops_add(struct records *hops, const char *url, const char *address)
{
	struct hop *hop = records_add(hops, sizeof(*hop));

	*hop = (struct hop){ xstrdup(url), xstrdup_optional(address) };
	secrets_redact_string(&hop->url);
}

bool fail_as_redirect_loop(const char *url, struct error *err)
{
	return fail(err, ERROR_UPSTREAM, "%s passed the limit of %d redirects; it may be a loop",
		    url, REDIRECTS_MAX);
}

bool web_check_downgrade(const struct client *client, const struct url *from, const struct url *to,
			 struct error *err)
{
	return !from->secure || to->secure || config_bool(client->config, "allow_downgrade") ||
	       fail(err, ERROR_PRECONDITION,
		    "refused the redirect from %s to %s, which is not encrypted; config allow_downgrade permits it",
		    from->text, to->text);
}

bool web_check_hops(const struct client *client, const struct records *hops, struct error *err)
{
	AUTO(url) struct url previous = { 0 };

	for (size_t i = 0; i < hops->count; i++) {
		const struct hop *hop = (const struct hop *)hops->items + i;
		AUTO(url) struct url url = { 0 };

		if (!url_parse(&url, hop->url, err) ||
		    !web_check_downgrade(client, &previous, &url, err) ||
		    !domains_check(&client->domains, &url, err) ||
		    !reach_check(&client->reach, &url, hop->address, err))
			return false;
		if (!hop->address && !proxy_for(&client->proxies, &client->reach, &url))
			return fail(
				err, ERROR_NOT_FOUND,
				"%s was cached through a proxy, so its address is unknown; scrape its URL once more",
				url.text);
		url_release(&previous);
		previous = TAKE(url);
	}
	return true;
}

static void add_validator(struct strlist *headers, const char *name, const char *value)
{
	if (value && !strpbrk(value, "\r\n"))
		strlist_addf(headers, "%s: %s", name, value);
}

/* A validator means something only to the URL that gave it. */
static bool add_validators(struct strlist *headers, const struct page *stale, const struct url *url)
{
	size_t count = headers->count;

	if (stale && strcmp(page_final_url(stale), url->text) == 0) {
		add_validator(headers, "If-None-Match", stale->etag);
		add_validator(headers, "If-Modified-Since", stale->last_modified);
	}
	return headers->count > count;
}

struct cookie_jar *web_session(struct client *client, struct web_response *response)
{
	return client->is_crawling ? &client->session : &response->cookies;
}

static void keep_cookies(struct client *client, struct web_response *response)
{
	int64_t now_seconds = wall_clock_ms() / SECOND_MS;

	for (size_t i = 0; i < response->reply.headers.count; i++) {
		struct span line = span_of(response->reply.headers.items[i]);
		AUTO(cookie) struct cookie cookie = { 0 };

		/* One that is redacted only repeats what the user's jar holds. */
		if (!span_equals(span_cut(&line, ':'), "set-cookie") || span_find(line, REDACTED) ||
		    !set_cookie_parse(&cookie, line, &response->url, now_seconds))
			continue;
		/* A site's cookies for any visitor are no secrets, but a signed-in session is. */
		cookie.is_secret =
			cookie_jar_find(&client->jar, &cookie) ||
			(cookie.is_http_only && client_is_signed_in(client, &response->url));
		cookie_jar_put(web_session(client, response), &cookie, now_seconds);
	}
	cookie_jar_note_secrets(web_session(client, response), &response->url);
}

struct walk {
	struct client *client;
	struct web_response *response;
	struct allowance allowance;
	bool is_conditional; /* the last request */
};

static bool ask(void *arg, struct hop_request *request, struct fetch_reply *reply,
		struct error *err)
{
	struct walk *walk = arg;
	struct client *client = walk->client;
	const struct web_request *wanted = &walk->response->request;
	AUTO_FREE char *cookies =
		cookie_jar_header(&client->jar, web_session(client, walk->response), request->url,
				  wall_clock_ms() / SECOND_MS);
	AUTO(strlist) struct strlist headers = { 0 };
	struct hop_request sent = *request;
	struct locale locale = locale_of(client->config);

	strlist_addf(&headers, "User-Agent: %s", config_string(client->config, "user_agent"));
	strlist_addf(&headers, "Accept: %s", wanted->accept);
	if (*locale.tag)
		strlist_addf(&headers, "Accept-Language: %s", locale.accept_language);
	if (cookies)
		strlist_addf(&headers, "Cookie: %s", cookies);
	walk->is_conditional = add_validators(&headers, wanted->stale, request->url);
	page_headers_apply(&client->headers, request->url, &headers);
	sent.headers = headers;
	return hop_fetch(client, &sent, reply, err);
}

/* Asks for response->url. */
static bool take_hop(struct walk *walk, struct error *err)
{
	struct client *client = walk->client;
	struct web_response *response = walk->response;
	const struct url *url = &response->url;
	enum purpose purpose = response->request.purpose;
	struct hop_request request = { &web_fetcher,
				       purpose,
				       url,
				       "GET",
				       .allowance = &walk->allowance,
				       .is_optional = response->request.is_optional };
	int64_t asked_at_ms = monotonic_ms();
	bool is_read = purpose == PURPOSE_PAGE || purpose == PURPOSE_LLMS_TXT;

	client_note_secrets(client, url);
	cookie_jar_note_secrets(web_session(client, response), url);
	if (is_read && !robots_check(client, url, &request.crawl_delay_ms, err))
		return false;
	walk->allowance.deadline_ms += monotonic_ms() - asked_at_ms;

	bool answered = retry_fetch(client, &request, ask, walk, &response->reply, err);

	response->attempts = request.tries;
	if (!answered) {
		err->attempts = request.tries;
		if (err->extent)
			error_spread(err, url->origin);
		return false;
	}
	if (is_read && !robots_check_reply(client, url, &response->reply, err))
		return false;

	hops_add(&response->hops, url->text, response->reply.address);
	response->not_modified = walk->is_conditional && response->reply.status == 304;
	return true;
}

static bool resolve(struct url *next, const struct url *from, const char *target, struct error *err)
{
	return url_resolve(next, from, target, err) ||
	       fail(err, ERROR_UPSTREAM, "%s redirects to an %s", from->text, err->message);
}

static void move(struct url *url, struct url *next)
{
	if (!next->credentials && strcmp(next->origin, url->origin) == 0)
		next->credentials = TAKE(url->credentials);
	url_release(url);
	*url = TAKE(*next);
}

bool web_follow(const struct client *client, enum purpose purpose, struct url *url,
		const struct fetch_reply *redirect, struct error *err)
{
	AUTO(url) struct url next = { 0 };

	if (!resolve(&next, url, fetch_reply_header(redirect, "location"), err))
		return false;
	if (!web_check_downgrade(client, url, &next, err)) {
		audit_refusal(purpose, &next, "allow_downgrade");
		return false;
	}
	move(url, &next);
	return true;
}

static bool hop_to(struct walk *walk, struct url *next, struct error *err)
{
	const struct redirect_guard *guard = &walk->response->request.guard;
	struct web_response *response = walk->response;
	bool leaves_host = strcmp(next->host, response->url.host) != 0;

	response->depends_on_way |=
		next->credentials ||
		(leaves_host &&
		 (response->is_framed || client_is_signed_in(walk->client, &response->url)));
	move(&response->url, next);
	return (!guard->admits || guard->admits(guard->arg, &walk->response->url, err)) &&
	       take_hop(walk, err);
}

static bool has_asked(const struct web_response *response, const struct url *url)
{
	for (size_t i = 0; i < response->hops.count; i++)
		if (strcmp(((const struct hop *)response->hops.items)[i].url, url->text) == 0)
			return true;
	return false;
}

/* Resolvers, and servers behind a TLS proxy, name the http address of a page that has both. */
static bool hop_securely(struct walk *walk, const struct url *plain, const struct error *refusal,
			 struct error *err)
{
	AUTO_FREE char *text = xasprintf("https%s", plain->text + strlen("http"));
	const struct fetch_reply *reply = &walk->response->reply;
	AUTO(error) struct error cause = { 0 };
	AUTO(url) struct url secure = { 0 };

	if (url_parse(&secure, text, &cause) && !has_asked(walk->response, &secure) &&
	    hop_to(walk, &secure, &cause)) {
		if (reply->status < 400 || reply_declares_challenge(reply))
			return true;
		error_set(&cause, ERROR_UPSTREAM, "HTTP %d for %s", (int)reply->status, text);
	}
	if (cause.kind && cause.kind != ERROR_UPSTREAM)
		return fail_as(err, &cause);
	audit_refusal(walk->response->request.purpose, plain, "allow_downgrade");
	error_release(err);
	*err = error_copy(refusal);
	if (cause.kind)
		error_add_cause(err, "https was tried in its place: %s", cause.message);
	return false;
}

static bool follow(struct walk *walk, const char *target, struct error *err)
{
	struct web_response *response = walk->response;
	AUTO(error) struct error refusal = { 0 };
	AUTO(url) struct url next = { 0 };

	if (response->hops.count > REDIRECTS_MAX)
		return fail_as_redirect_loop(response->request.url->text, err);
	keep_cookies(walk->client, response);
	if (!resolve(&next, &response->url, target, err))
		return false;
	return web_check_downgrade(walk->client, &response->url, &next, &refusal)
		       ? hop_to(walk, &next, err)
		       : hop_securely(walk, &next, &refusal, err);
}

static bool follow_redirects(struct walk *walk, struct error *err)
{
	const struct fetch_reply *reply = &walk->response->reply;

	while (fetch_reply_is_redirect(reply))
		if (!follow(walk, fetch_reply_header(reply, "location"), err))
			return false;
	return true;
}

bool web_get(struct client *client, const struct web_request *request,
	     struct web_response *response, struct error *err)
{
	struct walk walk = { client, response,
			     allowance_start(client->config, request->timeout_ms) };

	response->request = *request;
	response->url = url_copy(request->url);
	return take_hop(&walk, err) && follow_redirects(&walk, err);
}

bool web_go_on(struct client *client, const char *target, struct web_response *response,
	       struct error *err)
{
	struct walk walk = { client, response,
			     allowance_start(client->config, response->request.timeout_ms) };

	/* What led here has been read anew, so the old page cannot stand for the new one. */
	response->request.stale = NULL;
	return follow(&walk, target, err) && follow_redirects(&walk, err);
}
