#include "ketch/ops/search/docs.h"

#include "ketch/cli/commands.h"
#include "ketch/cli/flags.h"
#include "ketch/cli/help.h"
#include "ketch/cli/listing.h"
#include "ketch/cli/output.h"
#include "ketch/cli/pages.h"
#include "ketch/cli/tagging.h"

static const struct flag flag_library = {
	"library", FLAG_STRING, "ID",
	"Read this library, such as /vercel/next.js; for local, a tag, host or URL prefix"
};
static const struct flag flag_tokens = { "tokens", FLAG_COUNT, "N",
					 "The most tokens of snippets to give",
					 .fallback = DOCS_DEFAULT_TOKENS };
static const struct flag flag_resolve = { "resolve",
					  .help = "List the libraries that match, with their ids" };
static const struct flag flag_plain = {
	"trim", .help = "For local: drop emphasis, images and link targets"
};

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
	struct docs_request request = {
		.backend = flag_value(invocation, &flag_backend),
		.text = text,
		.library = flag_value(invocation, &flag_library),
		.resolve = flag_is_on(invocation, &flag_resolve),
		.tokens = flag_number(invocation, &flag_tokens),
		.limit = flag_number(invocation, &flag_limit),
		.trim = flag_is_on(invocation, &flag_plain),
		.names_hosts = true,
	};
	AUTO(client) struct client client = { 0 };
	AUTO(tagger) struct tagger tagger = { 0 };
	AUTO(findings) struct findings findings = { 0 };

	if (request.resolve && flag_text(invocation, &flag_tag))
		return fail(
			err, ERROR_VALIDATION,
			"--resolve lists libraries, which have no URL for --tag; use one of them");
	if (!tagging_open(&tagger, invocation, err) ||
	    !client_open_for_providers(&client, &invocation->config, err) ||
	    !docs_run(&client, &request, &findings, err))
		return false;
	if (request.resolve)
		return print_libraries(invocation, text, &findings, err);
	tagger_note_hits(&tagger, HIT_DOCS, findings.results);

	struct listing listing = {
		.query = text,
		.after_backend = { "library", request.library
						      ?: json_text(json_object_array_get_idx(
									   findings.results, 0),
								   "library") },
		.add_text = add_snippet,
		.columns = { "url", "library", "snippet" },
	};

	return listing_print(invocation, &listing, &findings, err);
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
	.flags = FLAGS(&flag_backend, &flag_limit, &flag_library, &flag_tokens, &flag_resolve,
		       &flag_plain, &flag_minimal, &flag_tag, FENCE_FLAGS),
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.add_help = add_backends,
	.run = run,
};
