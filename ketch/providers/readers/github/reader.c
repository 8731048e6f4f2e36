/* Which pages of github.com are read through its API, and a repository's front page. */
#include "ketch/providers/readers/github/reader.h"

#include "base/alloc.h"
#include "ketch/providers/readers/github/visit.h"

enum {
	NAME,
	PRIVATE,
	VISIBILITY,
	DESCRIPTION,
	STARS,
	FORKS,
	LANGUAGE,
	LICENCE,
	TOPICS,
	HOME,
	BRANCH,
	ARCHIVED,
	UPDATED
};

static const struct reply_shape repository = {
	.tables = { { "",
		      { "/full_name", "/private", "/visibility", "/description",
			"/stargazers_count", "/forks_count", "/language", "/license/spdx_id",
			"/topics/*", "/homepage", "/default_branch", "/archived",
			"/pushed_at|/updated_at" } } },
};

static bool read_repository(const struct visit *visit, struct error *err)
{
	const struct row *row = exchange_next_row(visit->exchange, 0, NULL);
	struct draft *draft = visit->draft;

	draft_add(draft, DRAFT_TITLE, visit->name);
	draft_add(draft, DRAFT_UPDATED, row_cell(row, UPDATED));
	draft_add(draft, DRAFT_PARAGRAPH, row_cell(row, DESCRIPTION));
	draft_add_item(draft, "Archived", *row_cell(row, ARCHIVED) ? "yes" : "");
	draft_add_item(draft, "Stars", row_cell(row, STARS));
	draft_add_item(draft, "Forks", row_cell(row, FORKS));
	draft_add_item(draft, "Language", row_cell(row, LANGUAGE));
	draft_add_item(draft, "Licence", row_cell(row, LICENCE));
	draft_add_list(draft, "Topics", row_cell(row, TOPICS));
	draft_add_link(draft, "Home page", NULL, row_cell(row, HOME));
	draft_add_item(draft, "Default branch", row_cell(row, BRANCH));
	draft_add_item(draft, "Updated", row_cell(row, UPDATED));
	return github_add_readme(visit, err);
}

/* What follows OWNER/NAME. "#" is a number, "*" any segment, and "+" all that remain. */
static const struct page {
	const char *pattern;
	bool (*read)(const struct visit *visit, struct error *err);
	const char *unless_query_has;
} pages[] = {
	{ "", read_repository },
	{ "blob/*/+", github_read_contents, "raw=" },
	{ "tree/+", github_read_contents },
	{ "issues/#", github_read_issue },
	{ "pull/#", github_read_pull },
	{ "pull/#/files", github_read_diff },
	{ "pull/#/changes", github_read_diff },
	{ "releases", github_read_releases, "=" },
	{ "releases/latest", github_read_release },
	{ "releases/tag/+", github_read_release },
};

static bool matches(const struct strlist *path, struct span pattern)
{
	size_t at = 2;

	for (; pattern.len && at < path->count; at++) {
		struct span step = span_cut(&pattern, '/');

		if (span_equals(step, "+"))
			return true;
		if (span_equals(step, "#")
			    ? !segment_is_number(path, at)
			    : !span_equals(step, "*") && !span_equals(step, segment(path, at)))
			return false;
	}
	return !pattern.len && at == path->count;
}

static bool is_owner(const char *name)
{
	static const char sections[] =
		"about account advisories apps codespaces collections contact customer-stories "
		"enterprise enterprises events explore features issues login marketplace "
		"notifications organizations orgs pulls readme resources search security settings "
		"site solutions sponsors stars topics trending user-attachments users";

	return !span_is_among_nocase(span_of(name), sections) && github_is_name(span_of(name));
}

static const struct page *page_at(const struct url *url)
{
	AUTO(strlist) struct strlist path = segments_at(url, "github.com");

	if (!is_owner(segment(&path, 0)) || !github_is_name(span_of(segment(&path, 1))))
		return NULL;
	FOR_EACH(page, pages)
		if (matches(&path, span_of(page->pattern)) &&
		    !(page->unless_query_has &&
		      span_find(span_of(url->query), page->unless_query_has)))
			return page;
	return NULL;
}

static bool claims(const struct url *url)
{
	return page_at(url) != NULL;
}

static void build(struct exchange *exchange)
{
	AUTO(strlist) struct strlist path = segments_of(exchange->query->url);
	struct span name = span_of(segment(&path, 1));
	bool is_clone_url =
		span_ends(name, ".git") && github_is_name(span_first(name, name.len - 4));

	exchange_get(exchange, "/repos", &repository);
	buf_addf(&exchange->request.target, "/%s/%.*s", segment(&path, 0),
		 SPAN_ARGS(span_first(name, name.len - (is_clone_url ? 4 : 0))));
	github_add_headers(exchange, NULL);
}

static bool is_private(const struct exchange *exchange)
{
	const char *visibility = exchange_cell(exchange, VISIBILITY);

	return *exchange_cell(exchange, PRIVATE) ||
	       (*visibility && strcmp(visibility, "public") != 0);
}

/* Every page starts with its repository, since a token opens private ones unasked. */
static bool read_page(struct exchange *exchange, struct error *err)
{
	AUTO(strlist) struct strlist path = segments_of(exchange->query->url);
	AUTO_FREE char *name = xstrdup(exchange_cell(exchange, NAME));
	struct span rest = span_of(name), owner = span_cut(&rest, '/');

	if (!github_is_name(owner) || !github_is_name(rest))
		return fail(err, ERROR_UPSTREAM, UNEXPECTED_REPLY);
	exchange->is_private = is_private(exchange);
	if (exchange->is_private && !exchange->query->may_be_private)
		return fail(err, ERROR_PRECONDITION,
			    "the repository is private, and config github_private is false");
	return page_at(exchange->query->url)
		->read(&(struct visit){ exchange, &exchange->draft, &path, name }, err);
}

const struct provider github_reader = {
	.id = "github",
	.kind = PROVIDES_READING,
	.endpoint = GITHUB_ENDPOINT,
	.key_need = KEY_OPTIONAL,
	.key_setting = GITHUB_TOKEN_SETTING,
	.claims = claims,
	.build = build,
	.judge = github_judge,
	.read = read_page,
};
