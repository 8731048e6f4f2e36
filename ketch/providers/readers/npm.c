/* A package's page on npm: one version's manifest, and the README from the whole document. */
#include "base/alloc.h"
#include "ketch/providers/drafting.h"
#include "ketch/providers/provider.h"
#include "ketch/providers/readers/segments.h"

#define NO_README "ERROR: No README data found!"

enum { MANIFEST, DEPENDENCIES, PEERS };
enum { NAME, README, VERSION, DESCRIPTION, LICENCE, AUTHOR, DEPRECATED, NODE, HOME, SOURCE, BUGS };

/* Publishers write these fields as they please. */
static const struct reply_shape manifest = {
	.tables = {
		[MANIFEST] = { "", { "/name", "/readme", "/version", "/description",
				     "/license|/license/type|/licenses/0/type",
				     "/author|/author/name", "/deprecated", "/engines/node",
				     "/homepage", "/repository|/repository/url", "/bugs|/bugs/url" } },
		[DEPENDENCIES] = { "/dependencies/=/*", { "/0", "/1" } },
		[PEERS] = { "/peerDependencies/=/*", { "/0", "/1" } },
	},
};

static const struct reply_shape whole = {
	.tables = { { "", { "/name", "/readme", "/dist-tags/latest" } } },
};

/* Where the name ends in /package/[@SCOPE/]NAME[/v/VERSION]. */
static size_t name_end(const struct strlist *path)
{
	return *segment(path, 1) == '@' ? 3 : 2;
}

static bool claims(const struct url *url)
{
	AUTO(strlist) struct strlist path = segments_at(url, "npmjs.com");
	size_t end = name_end(&path);

	return segment_is(&path, 0, "package") && !segment_is(&path, 1, "-") &&
	       (end == 2 || is_plain_name(segment(&path, 1) + 1, "._-")) &&
	       is_plain_name(segment(&path, end - 1), "._-") &&
	       (path.count == end || (path.count == end + 2 && segment_is(&path, end, "v") &&
				      is_plain_name(segment(&path, end + 1), "._-+")));
}

/* claims() has seen to it that the name needs no other escape. */
static void get_package(struct exchange *exchange, const struct strlist *path,
			const struct reply_shape *shape)
{
	exchange_get(exchange, "/", shape);
	buf_add_string(&exchange->request.target, segment(path, 1));
	if (name_end(path) == 3)
		buf_addf(&exchange->request.target, "%%2f%s", segment(path, 2));
}

static void add_dependencies(struct exchange *exchange, int table, const char *heading)
{
	if (exchange_next_row(exchange, table, NULL))
		draft_add(&exchange->draft, DRAFT_HEADING, heading);
	FOR_EACH_ROW(row, exchange, table)
		draft_addf(&exchange->draft, DRAFT_ITEM, "%s %s", row_cell(row, 0),
			   row_cell(row, 1));
}

static void add_manifest(struct exchange *exchange)
{
	const struct row *row = exchange_next_row(exchange, MANIFEST, NULL);
	struct draft *draft = &exchange->draft;
	const char *source = row_cell(row, SOURCE);

	draft_addf(draft, DRAFT_TITLE, "%s %s", row_cell(row, NAME), row_cell(row, VERSION));
	draft_add(draft, DRAFT_AUTHOR, row_cell(row, AUTHOR));
	draft_add(draft, DRAFT_PARAGRAPH, row_cell(row, DESCRIPTION));
	draft_add_item(draft, "Version", row_cell(row, VERSION));
	draft_add_item(draft, "Deprecated", row_cell(row, DEPRECATED));
	draft_add_item(draft, "Licence", row_cell(row, LICENCE));
	draft_add_item(draft, "Node", row_cell(row, NODE));
	draft_add_link(draft, "Home page", NULL, row_cell(row, HOME));
	draft_add_link(draft, "Source", NULL,
		       source + (span_starts(span_of(source), "git+") ? 4 : 0));
	draft_add_link(draft, "Issues", NULL, row_cell(row, BUGS));
	add_dependencies(exchange, DEPENDENCIES, "Dependencies");
	add_dependencies(exchange, PEERS, "Peer dependencies");
}

static bool add_readme(struct exchange *exchange, const char *heading)
{
	const char *readme = exchange_cell(exchange, README);

	if (!*readme || strcmp(readme, NO_README) == 0)
		return false;
	draft_add(&exchange->draft, DRAFT_HEADING, heading);
	draft_add(&exchange->draft, DRAFT_MARKDOWN, readme);
	return true;
}

/* The whole document can pass config max_bytes, and the manifest is worth having without it. */
static bool fetch_readme(struct exchange *exchange, const struct strlist *path, struct error *err)
{
	AUTO_FREE char *version = xstrdup(exchange_cell(exchange, VERSION));

	get_package(exchange, path, &whole);
	if (exchange->send(exchange, err))
		add_readme(exchange, strcmp(version, exchange_cell(exchange, VERSION)) == 0
					     ? "README"
					     : "README of the newest version");
	else if (err->kind == ERROR_CANCELLED)
		return false;
	else
		exchange_warn(exchange, WARN_PARTIAL_RESULTS, "the README is left out: %s",
			      err->message);
	return true;
}

static bool read_package(struct exchange *exchange, struct error *err)
{
	AUTO(strlist) struct strlist path = segments_of(exchange->query->url);
	const char *version = segment(&path, name_end(&path) + 1);

	get_package(exchange, &path, &manifest);
	path_add_segment(&exchange->request.target, *version ? version : "latest");
	if (!exchange->send(exchange, err))
		return false;
	add_manifest(exchange);
	return add_readme(exchange, "README") || fetch_readme(exchange, &path, err);
}

const struct provider npm_reader = {
	.id = "npm",
	.kind = PROVIDES_READING,
	.endpoint = "https://registry.npmjs.org",
	.claims = claims,
	.read = read_package,
};
