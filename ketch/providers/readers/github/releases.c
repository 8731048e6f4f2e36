/* A repository's releases. Drafts, which a maintainer's token reveals, are never shown. */
#include "base/alloc.h"
#include "ketch/providers/readers/github/visit.h"

#define LISTED_MAX 30

enum { RELEASES, ASSETS };
enum { TAG, NAME, NOTES, PUBLISHED, PRERELEASE, DRAFT };
enum { ASSET_NAME, ASSET_SIZE, ASSET_URL };

#define COLUMNS "/tag_name", "/name|/tag_name", "/body", "/published_at", "/prerelease", "/draft"

static const struct reply_shape list = { .tables = { { "/*", { COLUMNS } } } };
static const struct reply_shape one = {
	.tables = {
		[RELEASES] = { "", { COLUMNS } },
		[ASSETS] = { "/assets/*", { "/name", "/size", "/browser_download_url" } },
	},
};

static void add_release(struct draft *draft, const struct row *release)
{
	draft_add(draft, DRAFT_HEADING, row_cell(release, NAME));
	draft_add_item(draft, "Tag", row_cell(release, TAG));
	draft_add_item(draft, "Published", row_cell(release, PUBLISHED));
	draft_add_item(draft, "Pre-release", *row_cell(release, PRERELEASE) ? "yes" : "");
	draft_add(draft, DRAFT_COMMENT, row_cell(release, NOTES));
}

bool github_read_releases(const struct visit *visit, struct error *err)
{
	size_t count = 0;

	visit_get(visit, "/releases", &list);
	exchange_parameter_number(visit->exchange, "per_page", LISTED_MAX);
	if (!visit_send(visit, err))
		return false;
	draft_addf(visit->draft, DRAFT_TITLE, "Releases of %s", visit->name);
	FOR_EACH_ROW(release, visit->exchange, RELEASES)
		if (!*row_cell(release, DRAFT)) {
			add_release(visit->draft, release);
			count++;
		}
	if (!count)
		draft_add(visit->draft, DRAFT_PARAGRAPH, "There are no releases.");
	if (visit_has_next_page(visit))
		exchange_warn(visit->exchange, WARN_PARTIAL_RESULTS,
			      "only the newest %d releases are shown", LISTED_MAX);
	return true;
}

static void add_assets(const struct visit *visit)
{
	if (exchange_next_row(visit->exchange, ASSETS, NULL))
		draft_add(visit->draft, DRAFT_HEADING, "Assets");
	FOR_EACH_ROW(asset, visit->exchange, ASSETS) {
		AUTO_FREE char *text = xasprintf("%s (%s bytes)", row_cell(asset, ASSET_NAME),
						 row_cell(asset, ASSET_SIZE));

		draft_add_link(visit->draft, NULL, text, row_cell(asset, ASSET_URL));
	}
}

bool github_read_release(const struct visit *visit, struct error *err)
{
	struct exchange *exchange = visit->exchange;
	AUTO_FREE char *tag = segments_join(visit->path, 4, visit->path->count);

	visit_get(visit, *tag ? "/releases/tags" : "/releases", &one);
	path_add_segment(&exchange->request.target, *tag ? tag : "latest");
	if (!visit_send(visit, err))
		return false;
	if (*exchange_cell(exchange, DRAFT))
		return fail(err, ERROR_NOT_FOUND, "it has no such release");
	draft_addf(visit->draft, DRAFT_TITLE, "%s %s", visit->name, exchange_cell(exchange, TAG));
	draft_add(visit->draft, DRAFT_PUBLISHED, exchange_cell(exchange, PUBLISHED));
	add_release(visit->draft, exchange_next_row(exchange, RELEASES, NULL));
	add_assets(visit);
	return true;
}
