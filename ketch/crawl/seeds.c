/* Where a crawl starts, and how that settles its scope. */
#include "ketch/crawl/folder.h"
#include "ketch/crawl/spelling.h"
#include "ketch/crawl/steps.h"
#include "ketch/loop/task.h"

static bool has_several_seeds(const struct crawl *crawl)
{
	return crawl->options->more_seeds.count > 0;
}

static void guess_root(struct crawl *crawl, const struct url *seed)
{
	AUTO_FREE char *folder = folder_guess(seed), *root = scope_root(seed, folder);

	scope_add_root(&crawl->ledger.scope, root);
}

/* A site that is no seed's belongs to the shard whose seed leads there, since no other knows it. */
static void assign_to_shard(struct crawl *crawl, const struct url *seed)
{
	const struct shard *shard = &crawl->options->shard;
	const char *site = scope_site(&crawl->ledger.scope, seed->host);

	if (shard->is_by_host && !shard_holds_host(shard, site))
		strset_add(&crawl->other_shards_sites, site);
}

bool seeds_leave_to_other_shard(const struct crawl *crawl, const struct url *url)
{
	return crawl->other_shards_sites.count &&
	       strset_contains(&crawl->other_shards_sites,
			       scope_site(&crawl->ledger.scope, url->host));
}

bool seeds_check(struct crawl *crawl, struct error *err)
{
	const struct crawl_options *options = crawl->options;

	crawl->ledger.scope.kind = options->scope;
	assign_to_shard(crawl, &crawl->seed);
	/* A lone page is read before any other URL is judged, and may lead to a narrower folder. */
	if (has_several_seeds(crawl) || options->sitemap)
		guess_root(crawl, &crawl->seed);
	for (size_t i = 0; i < options->more_seeds.count; i++) {
		AUTO(url) struct url seed = { 0 };

		if (!client_locate(crawl->client, options->more_seeds.items[i], &seed, NULL, err))
			return false;
		if (seed.credentials)
			return fail(
				err, ERROR_VALIDATION,
				"only the first seed may hold a password; give %s its own in config page_headers",
				seed.origin);
		client_note_secrets(crawl->client, &seed);
		guess_root(crawl, &seed);
		assign_to_shard(crawl, &seed);
	}
	return true;
}

bool seed_from_link(struct crawl *crawl, struct url *seed, struct error *err)
{
	bool is_denied;

	spelling_tidy(seed);

	AUTO(url) struct url first = url_copy(seed);

	crawl_keep_route(crawl, &first, span_of(seed->fragment));
	if (!scope_test_deny(&crawl->ledger.scope, seed, &is_denied, err))
		return false;
	if (is_denied)
		ledger_pass_over(&crawl->ledger, seed->text, (struct trail){ LEAD_SEED },
				 FATE_FILTERED);
	else
		ledger_find(&crawl->ledger, first.text, (struct trail){ LEAD_SEED });
	return true;
}

/* Among several, a seed that has no sitemap fails alone. */
static bool plant(struct crawl *crawl, struct url *seed, struct error *err)
{
	if (seeds_leave_to_other_shard(crawl, seed)) {
		ledger_pass_over(&crawl->ledger, seed->text, (struct trail){ LEAD_SEED },
				 FATE_OTHER_SHARD);
		return true;
	}
	if (!crawl->options->sitemap)
		return seed_from_link(crawl, seed, err);
	if (seed_from_sitemaps(crawl, seed, err))
		return true;
	if (!has_several_seeds(crawl))
		return false;

	AUTO(error) struct error cause = TAKE(*err);
	struct place *place =
		ledger_find(&crawl->ledger, seed->text, (struct trail){ LEAD_SITEMAP_FILE });

	return !place || crawl_fail(crawl, place, &cause, err);
}

bool seeds_plant(struct crawl *crawl, struct error *err)
{
	const struct strlist *more = &crawl->options->more_seeds;

	if (!plant(crawl, &crawl->seed, err))
		return false;
	for (size_t i = 0; i < more->count; i++) {
		AUTO(url) struct url located = { 0 }, seed = { 0 };

		if (!client_locate(crawl->client, more->items[i], &located, NULL, err) ||
		    !crawl_address(crawl, located.text, &seed, err) || !plant(crawl, &seed, err) ||
		    !task_breathe(err))
			return false;
	}
	return true;
}

void seed_follow(struct crawl *crawl, const struct url *seed, const struct url *answered,
		 struct span links)
{
	struct ledger *ledger = &crawl->ledger;
	AUTO_FREE char *folder = folder_settle(seed, answered, links);
	AUTO_FREE char *root = scope_root(answered, folder);

	if (!has_several_seeds(crawl))
		ledger_move_home(ledger, answered);
	if (has_several_seeds(crawl) || ledger->scope.kind != SCOPE_HOST)
		ledger_add_root(ledger, root);
	if (ledger->scope.folder) {
		free(ledger->scope.folder);
		ledger->scope.folder = TAKE(folder);
	}
}
