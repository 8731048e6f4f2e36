/* Fills a crawl's frontier from sitemaps. */
#include "base/alloc.h"
#include "ketch/crawl/folder.h"
#include "ketch/crawl/spelling.h"
#include "ketch/crawl/steps.h"
#include "ketch/loop/task.h"
#include "ketch/ops/net/replies.h"
#include "ketch/ops/net/robots.h"
#include "ketch/policy/actions.h"
#include "ketch/supervisor/parser.h"

#define ACCEPT_SITEMAP "application/xml, text/xml, text/plain;q=0.9, */*;q=0.1"
#define NESTING_MAX 8
/* The seed's folder and those above it, in which sitemap.xml is looked for besides the root. */
#define FOLDERS_MAX 3

static bool admits_sitemap(void *crawl, const struct url *url, struct error *err)
{
	return !links_need_care(crawl, url) || !url_may_act(url) ||
	       fail(err, ERROR_PRECONDITION,
		    "refused %s, which could sign you out or change something", url->text);
}

static void add_sitemap(struct crawl *crawl, const char *link, struct trail trail)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	if (!client_locate(crawl->client, link, &url, NULL, &ignored))
		crawl->unusable_listings++;
	else if (admits_sitemap(crawl, &url, &ignored))
		ledger_find(&crawl->ledger, url.text, trail);
	else
		ledger_pass_over(&crawl->ledger, url.text, trail, FATE_ACTION);
}

static bool is_in_shard(const struct crawl *crawl, const struct url *url)
{
	AUTO_FREE char *identity = spelling_identity(url->text);

	return !shard_is_by_url(&crawl->options->shard) ||
	       shard_holds(&crawl->options->shard, identity ?: url->text);
}

/* Another shard's page is known too, so that a redirect to it does not repeat it. */
static struct place *add_to_shard(struct crawl *crawl, const struct url *url, struct trail trail)
{
	struct place *place = ledger_find(&crawl->ledger, url->text, trail);

	if (place && place->fate == FATE_QUEUED && !is_in_shard(crawl, url))
		ledger_finish(&crawl->ledger, place, FATE_OTHER_SHARD, NULL);
	return place;
}

struct place *listed_page_add(struct crawl *crawl, const struct url *url, struct trail trail,
			      const struct strset *passed)
{
	const char *folder = crawl->ledger.scope.folder;
	enum fate fate = links_fate(crawl, url, passed);

	/* The rest of a site's list is no more the folder's concern than another host's pages are.
	 */
	if (fate == FATE_OFF_FOLDER && folder)
		return NULL;
	if (fate != FATE_QUEUED) {
		ledger_pass_over(&crawl->ledger, url->text, trail, fate);
		return NULL;
	}
	crawl->listed += folder && !folder_starts_at(folder, url->path);
	return add_to_shard(crawl, url, trail);
}

static void add_page(struct crawl *crawl, const char *link, struct trail trail,
		     const struct strset *passed)
{
	AUTO(url) struct url url = { 0 };

	if (!crawl_locate(crawl, link, &url)) {
		crawl->unusable_listings++;
	} else if (scope_has_host(&crawl->ledger.scope, &url)) {
		listed_page_add(crawl, &url, trail, passed);
	} else if (!crawl->options->keeps_to_folder) {
		crawl->strays++;
		ledger_pass_over(&crawl->ledger, url.text, trail, FATE_OFF_SITE);
	}
}

/* `sitemap` is NULL for robots.txt. */
static bool add_listed(struct crawl *crawl, const struct sitemap_reply *listed,
		       const struct place *sitemap, struct error *err)
{
	struct trail nested = { LEAD_SITEMAP_FILE,
				.streak = sitemap ? sitemap->trail.streak + 1 : 1,
				.from = sitemap };
	struct lookahead ahead = { buf_span(&listed->links) };
	AUTO(strset) struct strset passed = { 0 };

	if (!listed->is_index && !links_screen(crawl, NULL, ahead.rest, &passed, err))
		return false;
	if (listed->is_cut)
		crawl->ledger.is_full = true;
	for (struct link line; frontier_next_link(&crawl->ledger.frontier, &ahead, &line);) {
		AUTO_FREE char *link = span_dup(line.url);

		if (listed->is_index)
			add_sitemap(crawl, link, nested);
		else
			add_page(crawl, link, (struct trail){ LEAD_SITEMAP, .from = sitemap },
				 &passed);
		if (!task_breathe(err))
			return false;
	}
	return true;
}

static bool fail_sitemap(struct crawl *crawl, struct place *place, const struct error *cause,
			 struct error *err)
{
	error_release(&crawl->sitemap_failure);
	crawl->sitemap_failure = error_copy(cause);
	return crawl_fail(crawl, place, cause, err);
}

static bool take_sitemap(struct crawl *crawl, struct place *place,
			 const struct sitemap_reply *listed, struct error *err)
{
	AUTO(error)
	struct error cause = { ERROR_UPSTREAM,
			       xasprintf("the sitemap %s is cut off, and may list more pages",
					 place->url) };

	if (!add_listed(crawl, listed, place, err))
		return false;
	if (listed->ends_early)
		return crawl_fail(crawl, place, &cause, err);
	ledger_finish(&crawl->ledger, place, FATE_SITEMAP_READ, NULL);
	return true;
}

/* For one that was read before the ledger knew of it. */
static bool add_read_sitemap(struct crawl *crawl, const char *url,
			     const struct sitemap_reply *listed, struct error *err)
{
	AUTO(place_hold)
	struct place *place =
		place_hold(ledger_find(&crawl->ledger, url, (struct trail){ LEAD_SITEMAP_FILE }));

	return !place || take_sitemap(crawl, place, listed, err);
}

/* Moves *url to where it was answered. A web page fails with ERROR_NOT_FOUND. */
static bool fetch(struct crawl *crawl, struct url *url, struct sitemap_reply *listed,
		  struct error *err)
{
	struct web_request get = { PURPOSE_SITEMAP, url, ACCEPT_SITEMAP,
				   .guard = { admits_sitemap, crawl } };
	AUTO(web_response) struct web_response response = { 0 };
	AUTO(url) struct url answered = { 0 };

	convert_warm(NULL, NULL);
	if (!web_get(crawl->client, &get, &response, err) ||
	    !crawl_address(crawl, hops_last(&response.hops)->url, &answered, err))
		return false;
	url_release(url);
	*url = TAKE(answered);
	if (!reply_is_success(&response.reply)) {
		int status = (int)response.reply.status;

		error_set(err, ERROR_UPSTREAM, "cannot read the sitemap %s: HTTP %d", url->text,
			  status);
		err->trouble =
			reply_is_trouble(&response.reply) ? TROUBLE_IN_TRANSIT : TROUBLE_LASTING;
		return false;
	}

	struct sitemap_request file = { url->text, response.reply.body };

	return parser_call(&xml_parser,
			   &(struct request){ &sitemap_request_type, &file, &sitemap_reply_type },
			   listed, err) ||
	       fail_within(err, "cannot read the sitemap %s", url->text);
}

static bool read_sitemap(struct crawl *crawl, const char *text, struct sitemap_reply *listed,
			 struct error *err)
{
	AUTO(url) struct url url = { 0 };

	if (crawl_address(crawl, text, &url, err) && fetch(crawl, &url, listed, err))
		return true;
	err->kind = err->kind == ERROR_NOT_FOUND ? ERROR_UPSTREAM : err->kind;
	return false;
}

bool visit_sitemap(struct crawl *crawl, struct place *place, struct error *err)
{
	AUTO(sitemap_reply) struct sitemap_reply listed = { 0 };
	AUTO(error) struct error cause = { 0 };

	if (place->trail.streak > NESTING_MAX)
		error_set(&cause, ERROR_UPSTREAM, "sitemap indexes are nested past the limit of %d",
			  NESTING_MAX);
	if (cause.kind || !read_sitemap(crawl, place->url, &listed, &cause))
		return fail_sitemap(crawl, place, &cause, err);
	return take_sitemap(crawl, place, &listed, err);
}

/* That there is none is left in `absence`. Trouble is no such answer, and counts as a failure. */
static bool try_folder(struct crawl *crawl, const struct url *site, size_t folder_len,
		       bool *is_found, struct error *absence, struct error *err)
{
	AUTO_FREE char *guess =
		xasprintf("%s%.*ssitemap.xml", site->origin, (int)folder_len, site->path);
	AUTO(sitemap_reply) struct sitemap_reply listed = { 0 };

	if (frontier_find(&crawl->ledger.frontier, guess)) {
		*is_found = true;
		return true;
	}
	if (read_sitemap(crawl, guess, &listed, absence)) {
		*is_found = true;
		return add_read_sitemap(crawl, guess, &listed, err);
	}
	if (absence->extent)
		return fail_as(err, absence);

	struct place *place = absence->trouble ? ledger_find(&crawl->ledger, guess,
							     (struct trail){ LEAD_SITEMAP_FILE })
					       : NULL;

	*is_found |= place != NULL;
	return place ? fail_sitemap(crawl, place, absence, err) : task_check(err);
}

static bool discover(struct crawl *crawl, const struct url *site, struct error *err)
{
	AUTO(sitemap_reply) struct sitemap_reply named = { .is_index = true };
	AUTO(error) struct error absence = { 0 };
	bool is_found = false;

	if (!robots_add_sitemaps(crawl->client, site, &named.links, err) ||
	    !add_listed(crawl, &named, NULL, err))
		return false;
	/* A manual is often built by itself, and put into one folder of a site. */
	for (size_t len = strlen(site->path), tried = 0;
	     len > 1 && tried < FOLDERS_MAX && !is_found; len--)
		if (site->path[len - 1] == '/') {
			tried++;
			if (!try_folder(crawl, site, len, &is_found, &absence, err))
				return false;
		}
	return try_folder(crawl, site, 1, &is_found, &absence, err) &&
	       (is_found || named.links.len || crawl->options->keeps_to_folder ||
		fail(err, ERROR_UPSTREAM,
		     "found no sitemap: robots.txt names none, and %s; give the sitemap's URL, or crawl by links without it",
		     absence.message));
}

bool seed_from_folder_sitemaps(struct crawl *crawl, struct error *err)
{
	AUTO_FREE char *root = xasprintf("%s%s", crawl->ledger.home ?: crawl->seed.origin,
					 crawl->ledger.scope.folder);
	AUTO(url) struct url url = { 0 };

	return crawl_address(crawl, root, &url, err) && discover(crawl, &url, err);
}

/* The seed is a page of the crawl, whether or not a sitemap lists it. */
static bool add_seed(struct crawl *crawl, struct url *url, struct error *err)
{
	bool is_denied;

	spelling_tidy(url);
	if (!scope_test_deny(&crawl->ledger.scope, url, &is_denied, err))
		return false;
	if (!is_denied)
		add_to_shard(crawl, url, (struct trail){ LEAD_SEED });
	return true;
}

/* It may be a page. Sitemaps are there for crawlers, so those that a site names need no leave. */
static bool may_read_seed(struct crawl *crawl, const struct url *seed, struct error *err)
{
	AUTO_FREE char *line = xasprintf("%s\n", seed->text);
	AUTO(error) struct error ignored = { 0 };
	AUTO(buf) struct buf named = { 0 };
	int64_t crawl_delay_ms;

	return robots_check(crawl->client, seed, &crawl_delay_ms, err) ||
	       (err->refusal == REFUSAL_ROBOTS &&
		robots_add_sitemaps(crawl->client, seed, &named, &ignored) &&
		span_find(buf_span(&named), line));
}

bool seed_from_sitemaps(struct crawl *crawl, const struct url *seed, struct error *err)
{
	AUTO(sitemap_reply) struct sitemap_reply listed = { 0 };
	AUTO(url) struct url url = url_copy(seed);
	bool is_root = strcmp(url.path, "/") == 0 && !url.query;

	if (!may_read_seed(crawl, seed, err))
		return is_root && err->refusal == REFUSAL_ROBOTS && !err->extent &&
		       discover(crawl, &url, err);

	bool is_sitemap = fetch(crawl, &url, &listed, err);

	bool is_page = !is_sitemap && err->kind == ERROR_NOT_FOUND;

	/* A root that cannot be read may still have a sitemap, and its trouble is then counted. */
	if (!is_sitemap && !is_page && !(is_root && err->kind == ERROR_UPSTREAM))
		return false;
	is_page |= !is_sitemap && err->trouble;
	error_release(err);
	/* A sitemap may be served from elsewhere, and still list the seed's host. */
	if (!is_sitemap || !span_find(buf_span(&listed.links), seed->origin))
		seed_follow(crawl, seed, &url, SPAN(""));
	if (is_sitemap)
		return add_read_sitemap(crawl, url.text, &listed, err);
	return discover(crawl, &url, err) && (!is_page || add_seed(crawl, &url, err));
}
