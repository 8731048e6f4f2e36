#include "ketch/ops/page.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/utf8.h"
#include "ketch/loop/task.h"
#include "ketch/ops/cache.h"
#include "ketch/ops/convert.h"
#include "ketch/ops/converter.h"
#include "ketch/ops/web.h"

#define ACCEPT_HTML "text/html, application/xhtml+xml, application/pdf;q=0.9, */*;q=0.1"
#define ACCEPT_MARKDOWN                                                                            \
	"text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, application/pdf;q=0.9, text/plain;q=0.8, */*;q=0.1"
#define LLMS_TXT_TIMEOUT_MS (5 * SECOND_MS)

/* What differs between an ordinary page and a file that may well not be there. */
struct page_kind {
	const char *name;
	int64_t timeout_ms; /* 0 for config request_timeout */
	bool (*is_absent)(const struct fetch_reply *reply);
};

/* Everything that can change what a URL yields is part of its key. */
static struct digest key_of(const struct client *client, const struct page_kind *kind,
			    const struct page_request *request)
{
	const struct config *config = client->config;
	const char *parts[] = {
		kind->name,
		request->url->text,
		request->url->credentials,
		request->pages,
		client->jar.digest.hex,
		config_is_chosen(config, "user_agent") ? config_string(config, "user_agent") : NULL,
		config_string(config, "extract_mode"),
		config_string(config, CONVERTER_SETTING),
	};

	return digest_of_parts(parts, LENGTH(parts));
}

static bool needs_html(const struct page_request *request)
{
	return request->selector || request->want_source || request->want_links;
}

static bool can_serve(const struct page *page, const struct page_request *request)
{
	return !(page->negotiated && needs_html(request)) &&
	       (page->has_source || !request->want_source) &&
	       (page->has_links || !request->want_links);
}

static bool has_type(const struct fetch_reply *reply, const char *type)
{
	return span_starts_nocase(span_of(fetch_reply_header(reply, "content-type")), type);
}

static void keep_validator(char **kept, const struct fetch_reply *reply, const char *name)
{
	const char *value = fetch_reply_header(reply, name);

	if (value && *value && strlen(value) <= VALIDATOR_MAX_BYTES) {
		free(*kept);
		*kept = xstrdup(value);
	}
}

static void stamp(struct page *page, struct web_response *response)
{
	records_release(&page->hops, &hop_type);
	page->hops = TAKE(response->hops);
	page->fetched_at_ms = wall_clock_ms();
	page->extractor_version = EXTRACTOR_VERSION;
	keep_validator(&page->etag, &response->reply, "etag");
	keep_validator(&page->last_modified, &response->reply, "last-modified");
}

static bool convert(const struct client *client, const struct page_request *request,
		    const struct fetch_reply *reply, struct page *page, struct error *err)
{
	struct conversion conversion = {
		.url = page_final_url(page),
		.content_type = fetch_reply_header(reply, "content-type"),
		.selector = request->selector,
		.pages = request->pages,
		.want_source = request->want_source,
		.want_links = request->want_links,
	};

	if (reply->status != 200)
		return fail(err, ERROR_UPSTREAM, "HTTP %d for %s", (int)reply->status,
			    request->url->text);
	if (!convert_body(client->config, &conversion, &reply->body, &page->doc, err))
		return fail_within(err, "%s", request->url->text);
	page->has_source = request->want_source;
	page->has_links = request->want_links;
	page->negotiated = !needs_html(request) && !page->doc.is_html && has_type(reply, "text/");
	return true;
}

/* `page` holds the stale entry, if there is one worth revalidating. */
static bool fetch(struct client *client, const struct page_kind *kind,
		  const struct page_request *request, struct page *page, bool *cached,
		  struct error *err)
{
	AUTO(web_response) struct web_response response = { 0 };
	struct web_request get = {
		.url = request->url,
		.accept = needs_html(request) ? ACCEPT_HTML : ACCEPT_MARKDOWN,
		.stale = page->hops.count && !page->absent ? page : NULL,
		.timeout_ms = MIN(config_number(client->config, "request_timeout"),
				  kind->timeout_ms ?: INT64_MAX),
	};

	fetcher_warm(&web_fetcher, client);
	convert_warm();
	if (!web_get(client, &get, &response, err))
		return false;
	*cached = response.not_modified;
	if (!response.not_modified)
		page_release(page);
	stamp(page, &response);
	if (response.not_modified)
		return true;
	page->absent = kind->is_absent && kind->is_absent(&response.reply);
	return page->absent || convert(client, request, &response.reply, page, err);
}

static bool look_up(const struct client *client, const struct page_request *request,
		    const struct digest *key, struct page *page, struct error *err)
{
	struct page_get wanted = { (char *)key->hex, request->want_source, request->want_links };

	if (cache_get(&wanted, page) && can_serve(page, request))
		return web_check_hops(client, &page->hops, err);
	return task_check(err) &&
	       fail(err, ERROR_NOT_FOUND,
		    "%s is not in the cache; scrape it once without --offline", request->url->text);
}

static bool load(struct client *client, const struct page_kind *kind,
		 const struct page_request *request, struct page *page, bool *cached,
		 struct error *err)
{
	struct digest key = key_of(client, kind, request);

	*cached = request->cache_use != CACHE_BYPASS && look_up(client, request, &key, page, err);
	if (request->cache_use == CACHE_ONLY)
		return *cached;
	if (!*cached || page->extractor_version != EXTRACTOR_VERSION)
		page_release(page);
	else if (cache_is_fresh(page->fetched_at_ms, config_number(client->config, "cache_ttl")))
		return true;
	if (!fetch(client, kind, request, page, cached, err))
		return false;
	if (request->cache_use != CACHE_BYPASS)
		cache_put(client->config, &key, page);
	return true;
}

bool page_load(struct client *client, const struct page_request *request, struct page *page,
	       bool *cached, struct error *err)
{
	static const struct page_kind ordinary = { .name = "page" };

	return load(client, &ordinary, request, page, cached, err);
}

/* Many sites answer any path with their home page. Passing trouble says nothing either way. */
static bool lacks_llms_txt(const struct fetch_reply *reply)
{
	struct span start = span_trim(utf8_skip_bom(buf_span(&reply->body)));

	if (reply->status != 200)
		return reply->status < 500 && reply->status != 429 && reply->status != 408;
	return !(has_type(reply, "text/plain") || has_type(reply, "text/markdown")) ||
	       start.len == 0 || span_starts_nocase(start, "<!doctype") ||
	       span_starts_nocase(start, "<html");
}

bool page_load_llms_txt(struct client *client, const struct page_request *request,
			struct page *page, bool *cached, struct error *err)
{
	static const struct page_kind llms_txt = { "llms.txt", LLMS_TXT_TIMEOUT_MS,
						   lacks_llms_txt };
	AUTO(url) struct url url = { 0 };
	struct page_request probe = { .url = &url, .cache_use = request->cache_use };

	if (!url_resolve(&url, request->url, "/llms.txt", err))
		return false;
	url.credentials = xstrdup_optional(request->url->credentials);
	if (!load(client, &llms_txt, &probe, page, cached, err))
		return false;
	free(page->doc.title);
	page->doc.title = xstrdup("llms.txt");
	return !page->absent || fail(err, ERROR_NOT_FOUND, "there is no %s", url.text);
}
