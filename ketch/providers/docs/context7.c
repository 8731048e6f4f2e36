/* Context7: library documentation, with a small quota that needs no key. */
#include "base/alloc.h"
#include "ketch/providers/cells.h"
#include "ketch/providers/provider.h"

enum { ID, NAME, ABOUT, SNIPPET_COUNT, TRUST, VERSIONS };
enum { TEXT, URL, TITLE, BREADCRUMB, DESCRIPTION, TOKENS, RANK };
enum { CODE, PROSE };

static const struct reply_shape libraries = {
	.code = "/error",
	.tables = { { "/results/*",
		      { "/id", "/title", "/description", "/totalSnippets", "/trustScore",
			"/versions/*" } } },
};

static const struct reply_shape snippets = {
	.proof = "/infoSnippets/#",
	.code = "/error",
	.note = "/redirectUrl",
	.tables = {
		[CODE] = { "/codeSnippets/*",
			   { "/codeList/*/code|/codeDescription", "/codeId", "/codeTitle", NULL,
			     "/codeDescription", "/codeTokens", "/rank" } },
		[PROSE] = { "/infoSnippets/*",
			    { "/content", "/pageId", "/breadcrumb", "/breadcrumb", NULL,
			      "/contentTokens", "/rank" } },
	},
};

static void build_for(struct exchange *exchange, const char *library)
{
	const struct query *query = exchange->query;

	exchange_get(exchange, library ? "/api/v2/context" : "/api/v2/libs/search",
		     library ? &snippets : &libraries);
	exchange_bearer(exchange);
	exchange_parameter(exchange, library ? "libraryId" : "libraryName", library ?: query->text);
	exchange_parameter(exchange, "query", query->text);
	exchange_parameter(exchange, "type", library ? "json" : NULL);
	exchange_parameter_number(exchange, "tokens", library ? query->tokens : 0);
}

static void build(struct exchange *exchange)
{
	build_for(exchange, exchange->query->library);
}

static bool has_code(const struct exchange *exchange, const char *start)
{
	return span_starts(span_of(exchange_fact(exchange, FACT_CODE)), start);
}

static bool is_unknown_library(const struct exchange *exchange)
{
	return has_code(exchange, "library_not_found") || has_code(exchange, "tag_not_found");
}

/* Finding nothing comes as 404, and a library's new name as a 301 without a Location. */
static int judge(struct exchange *exchange)
{
	bool is_empty = has_code(exchange, "no_libraries") || has_code(exchange, "no_snippets") ||
			has_code(exchange, "no_relevant");

	if (exchange->status == 404 && (is_empty || is_unknown_library(exchange)))
		return STATUS_FOR_READER;
	return exchange->status == 301 && *exchange_fact(exchange, FACT_NOTE) ? STATUS_FOR_READER
									      : 0;
}

static void read_libraries(struct exchange *exchange)
{
	FOR_EACH_ROW(row, exchange, 0) {
		double trust = strtod(row_cell(row, TRUST), NULL);
		struct library_hit library = {
			.id = row_cell(row, ID),
			.title = row_cell(row, NAME),
			.description = row_cell(row, ABOUT),
			.versions = row_cell(row, VERSIONS),
			.snippets = cell_number(row_cell(row, SNIPPET_COUNT)),
			.trust = trust > 0 && trust <= 100 ? trust : 0,
		};

		if (*library.id)
			exchange_add(exchange, &library_hits,
				     (struct result){ .library = library });
	}
}

/* One order across code and prose, with the unranked last and otherwise as they came. */
static int compare_ranks(const void *a, const void *b)
{
	const struct row *first = *(const struct row *const *)a,
			 *second = *(const struct row *const *)b;
	int64_t first_rank = cell_number(row_cell(first, RANK)) ?: INT64_MAX;
	int64_t second_rank = cell_number(row_cell(second, RANK)) ?: INT64_MAX;

	if (first_rank != second_rank)
		return first_rank < second_rank ? -1 : 1;
	return first < second ? -1 : 1;
}

/* An id is /owner/name, and may go on with /version or @version. */
static const char *version_of(const char *library)
{
	const char *name = strchr(library + (*library == '/'), '/');
	const char *end = name ? strpbrk(name + 1, "/@") : NULL;

	return end ? end + 1 : NULL;
}

static void add_snippet(struct exchange *exchange, const char *library, const struct row *row)
{
	const char *description = row_cell(row, DESCRIPTION), *text = row_cell(row, TEXT);
	bool described = *description && strcmp(description, text) != 0;
	AUTO_FREE char *snippet =
		xasprintf("%s%s%s", described ? description : "", described ? "\n\n" : "", text);
	struct docs_hit hit = {
		.library = library,
		.version = version_of(library),
		.title = row_cell(row, TITLE),
		.breadcrumb = row_cell(row, BREADCRUMB),
		.snippet = snippet,
		.source = "context7",
		.tokens = cell_number(row_cell(row, TOKENS)),
	};

	exchange_add(exchange, &docs_hits, (struct result){ row_cell(row, URL), .docs = hit });
}

static void read_snippets(struct exchange *exchange, const char *library)
{
	AUTO_FREE const struct row **rows = xcalloc(exchange->reply.rows.count, sizeof(*rows));
	size_t count = 0;

	for (int table = CODE; table <= PROSE; table++)
		FOR_EACH_ROW(row, exchange, table)
			if (*row_cell(row, TEXT))
				rows[count++] = row;
	sort_array(rows, count, sizeof(*rows), compare_ranks);
	for (size_t i = 0; i < count; i++)
		add_snippet(exchange, library, rows[i]);
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	if (!exchange->query->library) {
		read_libraries(exchange);
		return true;
	}

	bool renamed = exchange->status == 301;
	AUTO_FREE char *library =
		cell_line(renamed ? exchange_fact(exchange, FACT_NOTE) : exchange->query->library);

	if (renamed) {
		build_for(exchange, library);
		if (!exchange->send(exchange, err))
			return false;
	}
	if (exchange->status == 301)
		return fail(err, ERROR_UPSTREAM, "it redirects %s more than once",
			    exchange->query->library);
	if (is_unknown_library(exchange))
		return fail(err, ERROR_NOT_FOUND,
			    "it has no library %s; find the id with: ketch docs --resolve NAME",
			    library);
	read_snippets(exchange, library);
	return exchange->results.count > 0 || !exchange_next_row(exchange, PROSE, NULL) ||
	       fail(err, ERROR_UPSTREAM, UNKNOWN_LAYOUT);
}

/* Without a key, even a probe would use up the month's quota. */
static enum probe_plan probe(struct exchange *exchange)
{
	return exchange->key ? PROBE_BY_SEARCH : PROBE_TOO_COSTLY;
}

const struct provider context7_provider = {
	.id = "context7",
	.kind = PROVIDES_DOCS,
	.endpoint = "https://context7.com",
	.key_need = KEY_OPTIONAL,
	.key_setting = "context7_api_key",
	.build = build,
	.judge = judge,
	.read = read_reply,
	.probe = probe,
};
