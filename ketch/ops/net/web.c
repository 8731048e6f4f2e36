#include "ketch/ops/net/web.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "ketch/ops/net/retry_after.h"
#include "ketch/ops/net/robots.h"
#include "ketch/policy/pace.h"
#include "ketch/policy/secrets.h"

#define ATTEMPTS_MAX 3

void web_response_release(struct web_response *response)
{
	fetch_reply_release(&response->reply);
	records_release(&response->hops, &hop_type);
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
				"%s was cached through a proxy, so its address is unknown; scrape it once without --offline",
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

/* A crawl has many more requests for a host that is overloaded, so it slows down and asks again. */
static bool fetch_patiently(struct client *client, const struct hop_request *request,
			    struct web_response *response, struct error *err)
{
	struct fetch_reply *reply = &response->reply;

	for (response->attempts = 1;; response->attempts++) {
		fetch_reply_release(reply);
		if (!hop_fetch(client, request, reply, err))
			return false;
		if (!client->is_crawling || (reply->status != 429 && reply->status != 503) ||
		    fetch_reply_header(reply, "cf-mitigated"))
			return true;
		if (!pace_slow_down(request->url->host, retry_after_ms(reply), err)) {
			err->attempts = response->attempts;
			return false;
		}
		if (response->attempts == ATTEMPTS_MAX)
			return true;
	}
}

static bool take_hop(struct client *client, const struct web_request *request,
		     const struct url *url, struct allowance *allowance,
		     struct web_response *response, struct error *err)
{
	AUTO_FREE char *cookies = cookie_jar_header(&client->jar, url, wall_clock_ms() / SECOND_MS);
	AUTO(strlist) struct strlist headers = { 0 };

	strlist_addf(&headers, "User-Agent: %s", config_string(client->config, "user_agent"));
	strlist_addf(&headers, "Accept: %s", request->accept);
	if (cookies)
		strlist_addf(&headers, "Cookie: %s", cookies);

	bool conditional = add_validators(&headers, request->stale, url);
	struct hop_request hop_request = {
		.fetcher = &web_fetcher,
		.url = url,
		.method = "GET",
		.headers = headers,
		.purpose = request->purpose,
		.allowance = allowance,
	};
	int64_t asked_at_ms = monotonic_ms();
	bool is_read = request->purpose == PURPOSE_PAGE || request->purpose == PURPOSE_LLMS_TXT;

	if (is_read && !robots_check(client, url, &hop_request.crawl_delay_ms, err))
		return false;
	allowance->deadline_ms += monotonic_ms() - asked_at_ms;
	if (!fetch_patiently(client, &hop_request, response, err) ||
	    (is_read && !robots_check_reply(client, url, &response->reply, err)))
		return false;

	struct hop *hop = records_add(&response->hops, sizeof(*hop));

	*hop = (struct hop){ xstrdup(url->text), xstrdup_optional(response->reply.address) };
	secrets_redact_string(&hop->url);
	response->not_modified = conditional && response->reply.status == 304;
	return true;
}

bool web_follow(const struct client *client, enum purpose purpose, struct url *url,
		const struct fetch_reply *redirect, struct error *err)
{
	AUTO(url) struct url next = { 0 };

	if (!url_resolve(&next, url, fetch_reply_header(redirect, "location"), err))
		return fail(err, ERROR_UPSTREAM, "%s redirects to an %s", url->text, err->message);
	if (!web_check_downgrade(client, url, &next, err)) {
		audit_refusal(purpose, &next, "allow_downgrade");
		return false;
	}
	if (!next.credentials && strcmp(next.origin, url->origin) == 0)
		next.credentials = TAKE(url->credentials);
	url_release(url);
	*url = TAKE(next);
	return true;
}

bool web_get(struct client *client, const struct web_request *request,
	     struct web_response *response, struct error *err)
{
	AUTO(url) struct url url = url_copy(request->url);
	struct allowance allowance = allowance_start(client->config, request->timeout_ms);
	const struct redirect_guard *guard = &request->guard;

	while (take_hop(client, request, &url, &allowance, response, err)) {
		if (!fetch_reply_is_redirect(&response->reply))
			return true;
		if (response->hops.count > REDIRECTS_MAX)
			return fail(err, ERROR_UPSTREAM,
				    "%s passed the limit of %d redirects; it may be a loop",
				    request->url->text, REDIRECTS_MAX);
		if (!web_follow(client, request->purpose, &url, &response->reply, err) ||
		    (guard->admits && !guard->admits(guard->arg, &url, err)))
			return false;
	}
	return false;
}
