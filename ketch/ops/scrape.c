#include "ketch/ops/scrape.h"

#include "base/alloc.h"
#include "ketch/ops/browser.h"
#include "ketch/ops/tag_store.h"
#include "ketch/policy/guard.h"
#include "ketch/policy/secrets.h"

void scrape_result_release(struct scrape_result *result)
{
	free(result->url);
	free(result->fetched_url);
	free(result->path);
	error_release(&result->error);
	page_release(&result->page);
	buf_release(&result->body);
	*result = (struct scrape_result){ 0 };
}

bool scrape_check(const struct scrape_options *options, struct error *err)
{
	if (options->raw && options->selector)
		return fail(
			err, ERROR_VALIDATION,
			"--raw gives the whole HTML, and --select gives Markdown; use one of them");
	if (options->raw && options->shaping.trim)
		return fail(err, ERROR_VALIDATION,
			    "--trim works on Markdown, not on --raw HTML; use one of them");
	if (options->selector && options->cache_use == CACHE_ONLY)
		return fail(err, ERROR_VALIDATION,
			    "--select always fetches, and --offline never does; use one of them");
	return convert_check(options->selector, options->pages, err) &&
	       convert_check(options->wait_for, NULL, err);
}

static bool forces_browser(const struct scrape_options *options)
{
	return options->force_browser || options->wait_for;
}

bool scrape_check_browser(const struct config *config, const struct scrape_options *options,
			  struct error *err)
{
	return !forces_browser(options) || options->cache_use == CACHE_ONLY ||
	       browser_check(config, err);
}

static bool was_crawled(struct client *client, const struct url *url)
{
	struct page_request request = { url, .cache_use = CACHE_FRESH_ONLY };
	AUTO(error) struct error ignored = { 0 };
	AUTO(page) struct page page = { 0 };
	struct page_outcome outcome;

	return page_load(client, &request, &page, &outcome, &ignored) && page.crawled;
}

/* Asks the site that was typed, before any rewrite. Whatever goes wrong, the page is tried next. */
static bool try_llms_txt(struct client *client, const struct scrape_options *options,
			 const char *given, struct scrape_result *result)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };
	struct page_request request = { .url = &url, .cache_use = options->cache_use };

	if (!options->llms_txt || options->raw || options->selector || forces_browser(options) ||
	    !url_parse(&url, given, &ignored) || strcmp(url.path, "/") != 0 ||
	    guard_finds_key(span_of(url.text), NULL))
		return false;
	/* A page that a crawl has cached costs no request, not even this one. */
	if (options->cache_use == CACHE_USE && was_crawled(client, &url))
		request.cache_use = CACHE_FRESH_ONLY;
	if (page_load_llms_txt(client, &request, &result->page, &result->outcome, &ignored))
		return true;
	page_release(&result->page);
	return false;
}

bool scrape_present(struct scrape_result *result, const struct scrape_options *options,
		    struct error *err)
{
	struct document *doc = &result->page.doc;

	result->source = result->source ?: page_source_name(&result->page);
	if (!options->skips_hash)
		result->content_hash = digest_short(buf_span(&doc->markdown));
	result->body = options->raw ? TAKE(doc->source) : TAKE(doc->markdown);
	return convert_shape(&options->shaping, &result->body, err);
}

static bool scrape(struct client *client, const struct scrape_options *options, const char *given,
		   struct scrape_result *result, struct error *err)
{
	AUTO(url) struct url url = { 0 };
	struct page_request request = {
		.url = &url,
		.selector = options->selector,
		.pages = options->pages,
		.wait_for = options->wait_for,
		.force_browser = forces_browser(options),
		.want_source = options->raw,
		.cache_use = options->selector ? CACHE_BYPASS : options->cache_use,
	};

	if (!client_locate(client, given, &url, &result->fetched_url, err))
		return false;
	tag_store_warm();
	if (try_llms_txt(client, options, given, result)) {
		result->source = "llms_txt";
		free(TAKE(result->fetched_url));
	} else if (!page_load(client, &request, &result->page, &result->outcome, err)) {
		return fail_within(err, "scrape failed");
	}
	tagger_note_page(options->tagger, given, &result->page.doc, &result->outcome.key);
	return scrape_present(result, options, err);
}

void scrape_url(struct client *client, const struct scrape_options *options, const char *url,
		struct scrape_result *result)
{
	AUTO(error) struct error err = { 0 };

	result->url = url_without_password(url);
	if (!scrape(client, options, url, result, &err))
		result->error = TAKE(err);
	result->fails_batch = result->page.doc.is_pdf && (result->error.kind == ERROR_VALIDATION ||
							  result->error.kind == ERROR_PRECONDITION);
	result->fails_batch |= result->error.kind == ERROR_PRECONDITION &&
			       !scrape_check_browser(client->config, options, &err);
	secrets_redact_string(&result->url);
	secrets_redact_string(&result->fetched_url);
	secrets_redact_string(&result->error.message);
}

const char *scrape_final_url(const struct scrape_result *result)
{
	const struct hop *first = result->page.hops.items;

	if (result->page.hops.count < 2 || strcmp(first->url, page_final_url(&result->page)) == 0)
		return NULL;
	return page_final_url(&result->page);
}
