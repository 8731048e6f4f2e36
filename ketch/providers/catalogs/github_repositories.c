/* GitHub's repository search. */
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
		AUTO_FREE char *url = cell_url(row_cell(row, URL));

		if (!url) {
			exchange->unreadable++;
			continue;
		}

		json_object *result = exchange_add_result(exchange);

		result_put_line(result, "full_name", row_cell(row, NAME));
		json_put_string(result, "url", url);
		result_put_line(result, "description", row_cell(row, DESCRIPTION));
		json_put_int(result, "stars", cell_number(row_cell(row, STARS)));
		json_put_int(result, "forks", cell_number(row_cell(row, FORKS)));
		result_put_line(result, "language", row_cell(row, LANGUAGE));
		result_put_lines_as_array(result, "topics", row_cell(row, TOPICS));
		result_put_line(result, "updated_at", row_cell(row, UPDATED));
	}
	if (!github_check_complete(exchange, err))
		return false;
	if (exchange->query->ascending && !exchange->query->sort)
		exchange_warn(exchange, "filter_not_applied",
			      "--order has no effect without --sort");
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
