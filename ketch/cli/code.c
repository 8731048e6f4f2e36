#include "ketch/ops/search/code.h"

#include "ketch/cli/commands.h"
#include "ketch/cli/help.h"
#include "ketch/cli/listing.h"
#include "ketch/cli/tagging.h"
#include "ketch/ops/search/options.h"

static void add_match(struct buf *out, json_object *match)
{
	buf_addf(out, "%s  %s", json_text(match, "repo"), json_text(match, "path"));
	if (json_member(match, "line"))
		buf_addf(out, "  (line %s)", json_object_get_string(json_member(match, "line")));
	if (json_member(match, "stars"))
		buf_addf(out, "  ★ %s", json_object_get_string(json_member(match, "stars")));
	buf_add_char(out, '\n');
	listing_add_line(out, "", json_text(match, "snippet"));
	listing_add_line(out, "", json_text(match, "url"));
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
	    !lookup_code(&lookup, err))
		return false;

	AUTO_FREE char *repo = given_value(given, "repo")
				       ? code_repo_parse(given_value(given, "repo"), err)
				       : NULL;
	struct listing listing = {
		.query = text,
		.before_backend = { { "lang", given_value(given, "lang") }, { "repo", repo } },
		.add_text = add_match,
		.columns = { "url", "repo", "snippet" },
	};

	return listing_print(invocation, &listing, &lookup.findings, err);
}

static void add_backends(struct buf *help)
{
	help_add_backends(help, "\nBackends: ", PROVIDES_CODE);
}

const struct command code_command = {
	.name = "code",
	.args_usage = "QUERY...",
	.summary = "Search public source code",
	.examples = EXAMPLES("ketch code --lang go --repo golang/go 'func NewRequest('",
			     "ketch code -b sourcegraph --regex 'seccomp_(init|load)'"),
	.options = code_option_table,
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.add_help = add_backends,
	.run = run,
};
