/* Fills a crawl's frontier from sitemaps. */
#include "base/alloc.h"
#include "ketch/crawl/steps.h"
#include "ketch/loop/task.h"
#include "ketch/ops/net/robots.h"
#include "ketch/supervisor/parser.h"

#define ACCEPT_SITEMAP "application/xml, text/xml, text/plain;q=0.9, */*;q=0.1"
#define NESTING_MAX 8

static void add_sitemap(struct crawl *crawl, const char *link, int nesting)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	if (client_locate(crawl->client, link, &url, NULL, &ignored))
		ledger_find(&crawl->ledger, url.text,
			    (struct trail){ LEAD_SITEMAP_FILE, .streak = nesting });
}

static void add_page(struct crawl *crawl, const char *link)
{
	struct ledger *ledger = &crawl->ledger;
	AUTO(url) struct url url = { 0 };

	if (!crawl_locate(crawl, link, &url))
		return;
	crawl->strays += !scope_has_host(&ledger->scope, &url);
	if (!crawl_wants(crawl, &url))
		return;

	struct place *place = ledger_find(ledger, url.text, (struct trail){ LEAD_SITEMAP });

	/* Known, so that a redirect to another shard's page does not repeat it. */
	if (place && place->state == PLACE_QUEUED && !shard_holds(&crawl->options->shard, url.text))
		ledger_finish(ledger, place, OUTCOME_UNCOUNTED, NULL);
}

static void add_listed(struct crawl *crawl, const struct sitemap_reply *listed, int nesting)
{
	for (struct span rest = buf_span(&listed->links), line; span_next_line(&rest, &line);) {
		AUTO_FREE char *link = span_dup(line);

		if (listed->is_index)
			add_sitemap(crawl, link, nesting + 1);
		else
			add_page(crawl, link);
	}
}

/* Moves *url to where it was answered. A web page fails with ERROR_NOT_FOUND. */
static bool fetch(struct crawl *crawl, struct url *url, struct sitemap_reply *listed,
		  struct error *err)
{
	struct web_request get = { PURPOSE_SITEMAP, url, ACCEPT_SITEMAP };
	AUTO(web_response) struct web_response response = { 0 };
	AUTO(url) struct url answered = { 0 };

	convert_warm();
	if (!web_get(crawl->client, &get, &response, err) ||
	    !crawl_address(crawl, hops_last(&response.hops)->url, &answered, err))
		return false;
	url_release(url);
	*url = TAKE(answered);
	if (response.reply.status != 200)
		return fail(err, ERROR_UPSTREAM, "cannot read the sitemap %s: HTTP %d", url->text,
			    (int)response.reply.status);

	struct sitemap_request file = { url->text, response.reply.body };

	if (!parser_call(&extract_parser,
			 &(struct request){ &sitemap_request_type, &file, &sitemap_reply_type },
			 listed, err))
		return fail_within(err, "cannot read the sitemap %s", url->text);
	crawl->has_read_sitemap = true;
	return true;
}

static bool read_sitemap(struct crawl *crawl, const char *text, int nesting, struct error *err)
{
	AUTO(sitemap_reply) struct sitemap_reply listed = { 0 };
	AUTO(url) struct url url = { 0 };

	if (nesting > NESTING_MAX)
		return fail(err, ERROR_UPSTREAM, "sitemap indexes are nested past the limit of %d",
			    NESTING_MAX);
	if (!crawl_address(crawl, text, &url, err) || !fetch(crawl, &url, &listed, err)) {
		err->kind = err->kind == ERROR_NOT_FOUND ? ERROR_UPSTREAM : err->kind;
		return false;
	}
	add_listed(crawl, &listed, nesting);
	return true;
}

bool visit_sitemap(struct crawl *crawl, struct place *place, struct error *err)
{
	AUTO(error) struct error cause = { 0 };

	if (!read_sitemap(crawl, place->url, place->trail.streak, &cause)) {
		if (crawl_halts_at(crawl, place, &cause))
			return true;
		if (!crawl_report(crawl, place->url, &cause, err))
			return false;
		error_release(&crawl->sitemap_failure);
		crawl->sitemap_failure = error_copy(&cause);
	}
	ledger_finish(&crawl->ledger, place, cause.kind ? OUTCOME_FAILED : OUTCOME_UNCOUNTED, NULL);
	return true;
}

static bool discover(struct crawl *crawl, const struct url *site, struct error *err)
{
	AUTO(sitemap_reply) struct sitemap_reply named = { .is_index = true };
	AUTO_FREE char *usual = xasprintf("%s/sitemap.xml", site->origin);
	AUTO(error) struct error cause = { 0 };

	if (!robots_add_sitemaps(crawl->client, site, &named.links, err))
		return false;
	add_listed(crawl, &named, 0);
	if (frontier_find(&crawl->ledger.frontier, usual) || read_sitemap(crawl, usual, 0, &cause))
		return true;
	if (cause.extent)
		return fail_as(err, &cause);
	return task_check(err) &&
	       (named.links.len ||
		fail(err, ERROR_UPSTREAM,
		     "found no sitemap: robots.txt names none, and %s; give the sitemap's URL, or crawl by links without it",
		     cause.message));
}

/* It may be a page. Sitemaps are there for crawlers, so those that a site names need no leave. */
static bool may_read_seed(struct crawl *crawl, struct error *err)
{
	AUTO_FREE char *line = xasprintf("%s\n", crawl->seed.text);
	AUTO(error) struct error ignored = { 0 };
	AUTO(buf) struct buf named = { 0 };
	int64_t crawl_delay_ms;

	return robots_check(crawl->client, &crawl->seed, &crawl_delay_ms, err) ||
	       (err->refusal == REFUSAL_ROBOTS &&
		robots_add_sitemaps(crawl->client, &crawl->seed, &named, &ignored) &&
		span_find(buf_span(&named), line));
}

bool seed_from_sitemaps(struct crawl *crawl, struct error *err)
{
	AUTO(sitemap_reply) struct sitemap_reply listed = { 0 };
	AUTO(url) struct url url = url_copy(&crawl->seed);
	bool is_root = strcmp(url.path, "/") == 0 && !url.query;

	if (!may_read_seed(crawl, err))
		return is_root && err->refusal == REFUSAL_ROBOTS && !err->extent &&
		       discover(crawl, &url, err);

	bool is_sitemap = fetch(crawl, &url, &listed, err);

	if (!is_sitemap && err->kind != ERROR_NOT_FOUND &&
	    !(is_root && err->kind == ERROR_UPSTREAM))
		return false;
	error_release(err);
	/* A sitemap may be served from elsewhere, and still list the seed's host. */
	if (!is_sitemap || !span_find(buf_span(&listed.links), crawl->seed.origin))
		ledger_move_home(&crawl->ledger, &url);
	if (!is_sitemap)
		return discover(crawl, &url, err);
	add_listed(crawl, &listed, 0);
	return true;
}
