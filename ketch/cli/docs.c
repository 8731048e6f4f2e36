#include "ketch/ops/search/docs.h"

#include "ketch/cli/commands.h"
#include "ketch/cli/help.h"
#include "ketch/cli/listing.h"
#include "ketch/cli/output.h"
#include "ketch/cli/pages.h"
#include "ketch/cli/tagging.h"
#include "ketch/ops/search/options.h"

static bool print_libraries(const struct invocation *invocation, const char *query,
			    const struct findings *findings, struct error *err)
{
	json_object *libraries = findings->results;
	AUTO(buf) struct buf out = { 0 };

	listing_warn(invocation, findings);
	if (prints_json_objects(invocation)) {
		json_object *object = json_new_object();

		json_put_string(object, "query", query);
		json_put(object, "matches", json_object_get(libraries));
		findings_put_warnings(findings, object);
		return output_json(object, err);
	}
	if (invocation->json)
		return output_json(json_object_get(libraries), err);
	for (size_t i = 0; i < json_length(libraries); i++) {
		json_object *library = json_object_array_get_idx(libraries, i);

		buf_addf(&out, "%s  %s  (snippets: %d, trust: %.1f)\n", json_text(library, "id"),
			 json_text(library, "title"),
			 json_object_get_int(json_member(library, "totalSnippets")),
			 json_object_get_double(json_member(library, "trustScore")));
	}
	return output_write(buf_span(&out), err);
}

static void add_snippet(struct buf *out, json_object *result)
{
	buf_addf(out, "[%s]\n",
		 json_as_string(json_member(result, "breadcrumb")) ?: json_text(result, "title"));
	listing_add_line(out, "", json_text(result, "snippet"));
	listing_add_line(out, "source: ", json_text(result, "url"));
}

static bool run(struct invocation *invocation, struct error *err)
{
	AUTO_FREE char *text = strlist_join(&invocation->args, " ");
	const struct given *given = &invocation->given;
	AUTO(client) struct client client = { 0 };
	AUTO(tagger) struct tagger tagger = { 0 };
	AUTO(lookup) struct lookup lookup = { given, text, &client, &tagger };

	if (!tagging_open(&tagger, invocation, err) ||
	    !client_open_for_providers(&client, &invocation->config, err) ||
	    !lookup_docs(&lookup, err))
		return false;
	if (given_is_on(given, "resolve"))
		return print_libraries(invocation, text, &lookup.findings, err);

	struct listing listing = {
		.query = text,
		.after_backend = { "library",
				   given_value(given, "library")
					   ?: json_text(json_object_array_get_idx(
								lookup.findings.results, 0),
							"library") },
		.add_text = add_snippet,
		.columns = { "url", "library", "snippet" },
	};

	return listing_print(invocation, &listing, &lookup.findings, err);
}

static void add_backends(struct buf *help)
{
	help_add_backends(help, "\nBackends: ", PROVIDES_DOCS);
}

const struct command docs_command = {
	.name = "docs",
	.args_usage = "QUERY...",
	.summary = "Search the documentation of libraries",
	.details =
		"The backend local searches the pages that you have scraped or crawled, offline.\n",
	.examples = EXAMPLES("ketch docs next.js middleware", "ketch docs --resolve next.js",
			     "ketch docs --library /vercel/next.js --tokens 2000 redirects",
			     "ketch docs -b local --library docs.python.org read a file"),
	.options = docs_option_table,
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.add_help = add_backends,
	.run = run,
};
