/* GitHub's repository search. */
#include "ketch/options/option.h"
#include "ketch/providers/cells.h"
#include "ketch/providers/github.h"

enum { URL, NAME, DESCRIPTION, STARS, FORKS, LANGUAGE, TOPICS, UPDATED };

static const struct reply_shape shape = {
	.note = "/incomplete_results",
	.tables = { { "/items/*",
		      { "/html_url", "/full_name", "/description", "/stargazers_count",
			"/forks_count", "/language", "/topics/*", "/updated_at" } } },
};

static void build(struct exchange *exchange)
{
	const struct query *query = exchange->query;

	github_search(exchange, "repositories", NULL, &shape);
	exchange_parameter(exchange, "sort", query->sort);
	exchange_parameter(exchange, "order",
			   !query->sort	      ? NULL
			   : query->ascending ? "asc"
					      : "desc");
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	FOR_EACH_ROW(row, exchange, 0) {
		struct repository_hit repository = {
			.full_name = row_cell(row, NAME),
			.description = row_cell(row, DESCRIPTION),
			.language = row_cell(row, LANGUAGE),
			.topics = row_cell(row, TOPICS),
			.updated_at = row_cell(row, UPDATED),
			.stars = cell_number(row_cell(row, STARS)),
			.forks = cell_number(row_cell(row, FORKS)),
		};

		exchange_add(exchange, &repository_hits,
			     (struct result){ row_cell(row, URL), .repository = repository });
	}
	if (!github_check_complete(exchange, err))
		return false;
	if (exchange->query->ascending && !exchange->query->sort)
		exchange_warn(exchange, WARN_FILTER_NOT_APPLIED, "%s has no effect without %s",
			      option_name("order"), option_name("sort"));
	return true;
}

const struct provider github_repositories_provider = {
	.id = "github",
	.kind = PROVIDES_REPOSITORIES,
	.endpoint = GITHUB_ENDPOINT,
	.key_need = KEY_OPTIONAL,
	.key_setting = GITHUB_TOKEN_SETTING,
	.build = build,
	.judge = github_judge,
	.read = read_reply,
	.probe = github_probe,
};
