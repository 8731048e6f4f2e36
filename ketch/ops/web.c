#include "ketch/ops/web.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "ketch/policy/secrets.h"

void web_response_release(struct web_response *response)
{
	fetch_reply_release(&response->reply);
	records_release(&response->hops, &hop_type);
}

static bool check_downgrade(const struct client *client, const struct url *from,
			    const struct url *to, struct error *err)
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
		    !check_downgrade(client, &previous, &url, err) ||
		    !reach_check(&client->reach, &url, hop->address, err))
			return false;
		if (!hop->address && !proxy_for(&client->proxies, &url))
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

static bool take_hop(struct client *client, const struct web_request *request,
		     const struct url *url, int64_t deadline_ms, struct web_response *response,
		     struct error *err)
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
		.deadline_ms = deadline_ms,
		.allowed_ms = request->timeout_ms,
	};

	fetch_reply_release(&response->reply);
	if (!hop_fetch(client, &hop_request, &response->reply, err))
		return false;

	struct hop *hop = records_add(&response->hops, sizeof(*hop));

	*hop = (struct hop){ xstrdup(url->text), xstrdup_optional(response->reply.address) };
	secrets_redact_string(&hop->url);
	response->not_modified = conditional && response->reply.status == 304;
	return true;
}

bool web_follow(const struct client *client, struct url *url, const struct fetch_reply *redirect,
		struct error *err)
{
	AUTO(url) struct url next = { 0 };

	if (!url_resolve(&next, url, fetch_reply_header(redirect, "location"), err))
		return fail(err, ERROR_UPSTREAM, "%s redirects to an %s", url->text, err->message);
	if (!check_downgrade(client, url, &next, err))
		return false;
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
	int64_t deadline_ms = monotonic_ms() + request->timeout_ms;

	while (take_hop(client, request, &url, deadline_ms, response, err)) {
		if (!fetch_reply_is_redirect(&response->reply))
			return true;
		if (response->hops.count > REDIRECTS_MAX)
			return fail(err, ERROR_UPSTREAM,
				    "%s passed the limit of %d redirects; it may be a loop",
				    request->url->text, REDIRECTS_MAX);
		if (!web_follow(client, &url, &response->reply, err))
			return false;
	}
	return false;
}
