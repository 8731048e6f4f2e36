#include "ketch/ops/pages/page.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/uri.h"
#include "base/utf8.h"
#include "ketch/loop/task.h"
#include "ketch/ops/browser/browser.h"
#include "ketch/ops/browser/render.h"
#include "ketch/ops/cache/cache.h"
#include "ketch/ops/convert/convert.h"
#include "ketch/ops/convert/converter.h"
#include "ketch/ops/net/replies.h"
#include "ketch/ops/pages/extractors.h"
#include "ketch/ops/pages/handle.h"
#include "ketch/ops/pages/readers.h"
#include "ketch/ops/pages/reading.h"
#include "ketch/ops/pages/sources.h"
#include "ketch/options/option.h"
#include "ketch/secrets/secrets.h"

#define ACCEPT_HTML "text/html, application/xhtml+xml, application/pdf;q=0.9, */*;q=0.1"
/* A resolver of DOIs sends a citation unless a browser's type is among those wanted most. */
#define ACCEPT_MARKDOWN                                                                            \
	"text/markdown, text/html, application/xhtml+xml;q=0.9, application/pdf;q=0.9, text/plain;q=0.8, */*;q=0.1"
#define LLMS_TXT_TIMEOUT_MS (5 * SECOND_MS)
#define LLMS_TXT_GLANCE_BYTES (4 * KIB)

/* What differs between an ordinary page and a file that may well not be there. */
struct page_kind {
	const char *name;
	enum purpose purpose;
	int64_t timeout_ms; /* 0 for config request_timeout */
	bool (*is_absent)(const struct fetch_reply *reply);
};

static const struct page_kind ordinary = { "page", PURPOSE_PAGE };

static char *name_of(const struct page_request *request)
{
	return request->stands_for ? xstrdup(request->stands_for) : handle_subject(request->url);
}

/* Everything that can change what a URL yields is part of its key. */
static struct digest key_of(const struct client *client, const struct page_kind *kind,
			    const struct page_request *request)
{
	const struct config *config = client->config;
	struct digest reader = reader_key_part(config, request->url);
	AUTO_FREE char *extractors = extractors_key_part(config), *name = name_of(request);
	AUTO_FREE char *strict = uri_escape_loose(request->url->text);
	const char *parts[] = {
		kind->name,
		strict,
		request->url->credentials,
		request->pages,
		request->wait_for,
		render_route(request->url),
		client->jar.digest.hex,
		config_is_chosen(config, "user_agent") ? config_string(config, "user_agent") : NULL,
		config_string(config, "extract_mode"),
		config_string(config, CONVERTER_SETTING),
		json_compact(config_value(config, "spa_markers")).data,
		reader.hex,
		extractors,
	};

	return handle_mark_key(client_key_of(client, request->url, parts, LENGTH(parts)), name);
}

struct digest page_key(const struct client *client, const struct page_request *request)
{
	return key_of(client, &ordinary, request);
}

static bool needs_html(const struct page_request *request)
{
	return request->selector || request->force_browser || request->want_source ||
	       request->want_links;
}

static bool takes_markdown(const struct page_request *request)
{
	return !needs_html(request) && !request->keeps_links;
}

/* A key holds only the headers of its own origin, so it cannot stand for a way through another's.
 */
static bool passes_other_headers(const struct client *client, const struct records *hops,
				 const struct url *asked)
{
	for (size_t i = 0; client->headers.by_origin && i < hops->count; i++) {
		AUTO(error) struct error ignored = { 0 };
		AUTO(url) struct url url = { 0 };

		if (url_parse(&url, ((const struct hop *)hops->items)[i].url, &ignored) &&
		    strcmp(url.origin, asked->origin) != 0 &&
		    page_headers_for(&client->headers, &url))
			return true;
	}
	return false;
}

static bool meets_other_headers(const struct client *client, const struct page *page,
				const struct url *asked)
{
	return passes_other_headers(client, &page->hops, asked) ||
	       passes_other_headers(client, &page->sources, asked);
}

static bool can_serve(const struct client *client, const struct page *page,
		      const struct page_request *request)
{
	bool needs_rendering =
		page->doc.is_html &&
		(request->force_browser || (page->doc.is_shell && browser_is_set(client->config)));

	return sources_can_serve(client, page, request) && (page->rendered || !needs_rendering) &&
	       !(page->negotiated && needs_html(request)) &&
	       (page->has_source || !request->want_source) &&
	       (page->has_links || !request->want_links) &&
	       !meets_other_headers(client, page, request->url);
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
	/* They would vouch for the shell, and not for what its scripts fetch. */
	if (page->rendered || page->via)
		return;
	keep_validator(&page->etag, &response->reply, "etag");
	keep_validator(&page->last_modified, &response->reply, "last-modified");
}

static bool fill(struct client *client, const struct page_request *request,
		 struct web_response *response, struct page *page, struct error *err)
{
	if (!extractors_read(client, request, response, page, err))
		return false;
	page->has_source = request->want_source;
	page->has_links = request->want_links || request->keeps_links || page->via;
	page->negotiated = takes_markdown(request) && !page->via && !page->doc.is_html &&
			   has_type(&response->reply, "text/");
	return true;
}

const char *page_source_name(const struct page *page)
{
	if (page->via)
		return page->via;
	return page->rendered ? "browser" : page->doc.is_shell ? "http_shell" : "http";
}

static enum novelty novelty_of(const struct page *page, const struct page *old)
{
	if (!old->hops.count)
		return PAGE_NEW;
	return span_equals(span_of(page->doc.title), old->doc.title ?: "") &&
			       span_equals(buf_span(&page->doc.markdown),
					   buf_string(&old->doc.markdown))
		       ? PAGE_UNCHANGED
		       : PAGE_CHANGED;
}

static bool fail_after(struct web_response *response, struct page *page)
{
	page->hops = TAKE(response->hops);
	return false;
}

/* `page` holds what the cache had, if anything. */
static bool fetch(struct client *client, const struct page_kind *kind,
		  const struct page_request *request, struct page *page,
		  struct page_outcome *outcome, struct error *err)
{
	AUTO(page) struct page old = TAKE(*page);
	AUTO(web_response) struct web_response response = { 0 };
	struct web_request get = {
		.purpose = kind->purpose,
		.url = request->url,
		.accept = takes_markdown(request) ? ACCEPT_MARKDOWN : ACCEPT_HTML,
		.stale = old.extractor_version == EXTRACTOR_VERSION &&
					 can_serve(client, &old, request) && !old.absent
				 ? &old
				 : NULL,
		.timeout_ms = kind->timeout_ms,
		.guard = request->guard,
		.is_optional = kind->is_absent != NULL,
	};

	fetcher_warm(&web_fetcher, client);
	convert_warm();
	if (!web_get(client, &get, &response, err))
		return fail_after(&response, page);
	outcome->cached = response.not_modified;
	if (response.not_modified)
		*page = TAKE(old);
	else if (kind->is_absent && kind->is_absent(&response.reply))
		page->absent = true;
	else if (!fill(client, request, &response, page, err))
		return fail_after(&response, page);
	stamp(page, &response);
	outcome->depends_on_way = response.depends_on_way;
	page->crawled = client->is_crawling;
	if (response.not_modified)
		return true;
	outcome->novelty = novelty_of(page, &old);
	return true;
}

static bool fail_as_missing(const struct page_request *request, struct error *err)
{
	if (!task_check(err))
		return false;
	error_set(err, ERROR_NOT_FOUND, "%s is not in the cache; scrape it first",
		  request->url->text);
	return option_is_offered("offline") &&
	       fail(err, ERROR_NOT_FOUND, "%s, without %s", err->message, option_name("offline"));
}

bool page_check_reach(const struct client *client, const struct page *page, struct error *err)
{
	if (page->via)
		return sources_check_reach(client, page, err);
	for (size_t i = 0; i < page->sources.count; i++)
		if (!web_check_hops(client,
				    &(struct records){ (struct hop *)page->sources.items + i, 1 },
				    err))
			return false;
	return web_check_hops(client, &page->hops, err);
}

/* Leaves in `page` only what this client may see. */
static bool look_up(const struct client *client, const struct page_request *request,
		    const struct digest *key, struct page *page, struct error *err)
{
	struct page_get wanted = { (char *)key->hex, .want_source = request->want_source,
				   .want_links = request->want_links || request->keeps_links };

	if (!cache_get(&wanted, page))
		return fail_as_missing(request, err);
	if (page_check_reach(client, page, err))
		return can_serve(client, page, request) || fail_as_missing(request, err);
	page_release(page);
	return false;
}

static bool store(const struct client *client, const struct page_request *request,
		  const struct digest *key, const struct page *page, struct error *err)
{
	if (!request->must_store) {
		cache_put(client->config, key, page);
		return true;
	}
	if (cache_put_or_fail(client->config, key, page, err))
		return true;
	/* A page that is larger than the whole cache fails alone. */
	if (err->kind == ERROR_VALIDATION)
		err->kind = ERROR_PRECONDITION;
	else
		err->extent = EXTENT_RUN;
	return false;
}

static bool keep(const struct client *client, const struct page_request *request,
		 const struct digest *key, struct page *page, struct error *err)
{
	free(page->url);
	page->url = name_of(request);
	secrets_redact_string(&page->url);
	return request->cache_use == CACHE_BYPASS ||
	       meets_other_headers(client, page, request->url) ||
	       store(client, request, key, page, err);
}

void page_keep(const struct client *client, const struct page_request *request,
	       const struct digest *key, struct page *page)
{
	AUTO(error) struct error impossible = { 0 };

	assert(!request->must_store);
	keep(client, request, key, page, &impossible);
}

/* A crawl prints the URL at which a redirect ended, so that is what will be asked for next. */
static bool store_at_final_url(const struct client *client, const struct page_request *request,
			       const struct page *page, enum novelty *novelty, struct error *err)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };
	AUTO(page) struct page old = { 0 };
	struct page direct = *page;

	if (page->hops.count < 2 || request->url->credentials ||
	    !url_parse(&url, page_final_url(page), &ignored) ||
	    !request->claims_target(request->guard.arg, &url))
		return true;

	struct digest key = page_key(client, &(struct page_request){ &url });

	if (cache_get(&(struct page_get){ key.hex }, &old))
		*novelty = novelty_of(page, &old);
	direct.url = url.text;
	direct.hops = (struct records){ (struct hop *)page->hops.items + page->hops.count - 1, 1 };
	return store(client, request, &key, &direct, err);
}

static bool load(struct client *client, const struct page_kind *kind,
		 const struct page_request *request, struct page *page,
		 struct page_outcome *outcome, struct error *err)
{
	enum cache_use use = request->cache_use;

	*outcome =
		(struct page_outcome){ key_of(client, kind, request), .novelty = PAGE_UNCHANGED };
	outcome->cached = use != CACHE_BYPASS && look_up(client, request, &outcome->key, page, err);
	if (use == CACHE_ONLY)
		return outcome->cached;
	if (outcome->cached && use != CACHE_REFRESH && !page->is_partial &&
	    page->extractor_version == EXTRACTOR_VERSION &&
	    cache_is_fresh(page->fetched_at_ms, config_number(client->config, "cache_ttl")))
		return true;
	if (use == CACHE_FRESH_ONLY)
		return fail_as_missing(request, err);
	if (!fetch(client, kind, request, page, outcome, err))
		return false;
	/* In this order, since a page that is found under its own key is not stored again. */
	return (use == CACHE_BYPASS || !request->claims_target || outcome->depends_on_way ||
		store_at_final_url(client, request, page, &outcome->novelty, err)) &&
	       keep(client, request, &outcome->key, page, err);
}

bool page_load(struct client *client, const struct page_request *request, struct page *page,
	       struct page_outcome *outcome, struct error *err)
{
	if (!load(client, &ordinary, request, page, outcome, err))
		return false;
	if (page->doc.is_shell && !browser_is_set(client->config)) {
		AUTO_FREE char *warning = shell_warning();

		convert_warn(&page->doc, "%s", warning);
	}
	return true;
}

/* Its format starts with a heading and lists links. Under this name some serve a robots.txt. */
static bool reads_as_llms_txt(struct span text)
{
	AUTO_FREE char *start = span_dup_lower(span_first(text, LLMS_TXT_GLANCE_BYTES));
	AUTO_FREE char *first_line = xstrndup(start, strcspn(start, "\n"));

	if (start[0] == '<' || span_starts(span_of(start), "user-agent:") ||
	    strstr(start, "\nuser-agent:"))
		return false;
	return strstr(start, "\n- [") || strstr(start, "\n* [") ||
	       (span_starts(text, "# ") && !strstr(first_line, "404") &&
		!strstr(first_line, "not found"));
}

/* Many sites answer any path with some page. Passing trouble says nothing either way. */
static bool lacks_llms_txt(const struct fetch_reply *reply)
{
	if (!reply_is_success(reply))
		return reply->status < 500 && reply->status != 429 && reply->status != 408;
	return !(has_type(reply, "text/plain") || has_type(reply, "text/markdown")) ||
	       !reads_as_llms_txt(span_trim(utf8_skip_bom(buf_span(&reply->body))));
}

bool page_load_llms_txt(struct client *client, const struct page_request *request,
			struct page *page, struct page_outcome *outcome, struct error *err)
{
	static const struct page_kind llms_txt = { "llms.txt", PURPOSE_LLMS_TXT,
						   LLMS_TXT_TIMEOUT_MS, lacks_llms_txt };
	AUTO_FREE char *root = xasprintf("%s/", request->url->origin);
	AUTO(url) struct url url = { 0 };
	struct page_request probe = { .url = &url,
				      .stands_for = root,
				      .cache_use = request->cache_use };

	if (!url_resolve(&url, request->url, "/llms.txt", err))
		return false;
	url.credentials = xstrdup_optional(request->url->credentials);
	if (!load(client, &llms_txt, &probe, page, outcome, err))
		return false;
	free(page->doc.title);
	page->doc.title = xstrdup("llms.txt");
	return !page->absent || fail(err, ERROR_NOT_FOUND, "there is no %s", url.text);
}
