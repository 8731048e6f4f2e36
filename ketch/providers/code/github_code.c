/* GitHub's code search, which needs a token. */
#include "ketch/providers/github.h"

#include "ketch/providers/matches.h"

enum { URL, REPO, PATH, NODE, FRAGMENT, MATCHED, MATCHED_AT };

static const struct reply_shape shape = {
	.note = "/incomplete_results",
	.tables = { { "/items/*",
		      { "/html_url", "/repository/full_name", "/path", "/repository/node_id",
			"/text_matches/0/fragment", "/text_matches/0/matches/0/text",
			"/text_matches/0/matches/0/indices/0" } } },
};

static const struct reply_shape stars_shape = { .tables = { { "/data/nodes/*",
							      { "/id", "/stargazerCount" } } } };

static void build(struct exchange *exchange)
{
	github_search(exchange, "code", "application/vnd.github.text-match+json", &shape);
}

static int judge(struct exchange *exchange)
{
	/* Left for read_reply() to report. */
	if (exchange->status == 422 && exchange->query->repo &&
	    strstr(exchange_fact(exchange, FACT_MESSAGE), "cannot be searched"))
		return STATUS_FOR_READER;
	return github_judge(exchange);
}

/* The index may count bytes or characters, so the matched text is looked for from there on. */
static struct span matching_line(const struct row *row)
{
	const char *fragment = row_cell(row, FRAGMENT);
	int64_t index = cell_number(row_cell(row, MATCHED_AT));
	const char *from =
		index >= 0 && (size_t)index < strlen(fragment) ? fragment + index : fragment;
	const char *start = strstr(from, row_cell(row, MATCHED)) ?: from;

	while (start > fragment && start[-1] != '\n')
		start--;
	return cell_first_line(span_of(start));
}

/* Asks for the stars of all the repositories at once. Without them the results still stand. */
static bool ask_for_stars(struct exchange *exchange, const struct exchange *found,
			  struct error *err)
{
	AUTO(strlist) struct strlist nodes = { 0 };

	FOR_EACH_ROW(row, found, 0)
		if (*row_cell(row, NODE) && nodes.count < 100 &&
		    !strlist_contains(&nodes, row_cell(row, NODE)))
			strlist_add(&nodes, row_cell(row, NODE));
	if (nodes.count == 0)
		return true;

	json_object *body = exchange_post(exchange, "/graphql", &stars_shape);

	github_add_headers(exchange, NULL);
	json_put_string(
		body, "query",
		"query($ids: [ID!]!) { nodes(ids: $ids) { ... on Repository { id stargazerCount } } }");
	json_put(json_put_object(body, "variables"), "ids", json_new_strings(&nodes));
	if (exchange->send(exchange, err))
		return true;
	if (err->kind == ERROR_CANCELLED)
		return false;
	exchange_warn(exchange, WARN_STARS_LEFT_OUT,
		      "the stars are left out: github did not give them");
	error_release(err);
	tables_reply_release(&exchange->reply);
	return true;
}

static int64_t stars_of(const struct exchange *exchange, const char *node)
{
	FOR_EACH_ROW(row, exchange, 0)
		if (strcmp(row_cell(row, 0), node) == 0)
			return cell_number(row_cell(row, 1));
	return 0;
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	if (exchange->status == 422)
		return fail_for_unknown_repo(exchange, "grepapp or sourcegraph", err);

	const struct row *first = exchange_next_row(exchange, 0, NULL);

	if (first && !*row_cell(first, REPO))
		return fail(err, ERROR_UPSTREAM, UNKNOWN_LAYOUT);
	if (!github_check_complete(exchange, err))
		return false;

	AUTO(exchange) struct exchange found = { .reply = TAKE(exchange->reply) };

	if (!ask_for_stars(exchange, &found, err))
		return false;
	FOR_EACH_ROW(row, &found, 0) {
		struct match match = {
			.repo = row_cell(row, REPO),
			.path = row_cell(row, PATH),
			.url = row_cell(row, URL),
			.snippet = matching_line(row),
			.stars = stars_of(exchange, row_cell(row, NODE)),
		};

		matches_add(exchange, "github", &match);
	}
	return true;
}

const struct provider github_code_provider = {
	.id = "github",
	.kind = PROVIDES_CODE,
	.endpoint = GITHUB_ENDPOINT,
	.key_need = KEY_REQUIRED,
	.key_setting = GITHUB_TOKEN_SETTING,
	.lacks_regex = true,
	.build = build,
	.judge = judge,
	.read = read_reply,
	.probe = github_probe,
};
