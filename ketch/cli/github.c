#include "ketch/cli/commands.h"
#include "ketch/cli/listing.h"
#include "ketch/cli/tagging.h"
#include "ketch/ops/search/options.h"

static void add_repository(struct buf *out, json_object *repository)
{
	AUTO_FREE char *topics = listing_join(json_member(repository, "topics"), ", ");

	buf_addf(out, "%s  ★ %d  (forks: %d)\n", json_text(repository, "full_name"),
		 json_object_get_int(json_member(repository, "stars")),
		 json_object_get_int(json_member(repository, "forks")));
	listing_add_line(out, "", json_text(repository, "url"));
	listing_add_line(out, "", json_text(repository, "description"));
	listing_add_line(out, "language: ", json_text(repository, "language"));
	listing_add_line(out, "topics: ", topics);
	listing_add_line(out, "updated: ", json_text(repository, "updated_at"));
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
	    !lookup_github(&lookup, err))
		return false;

	struct listing listing = { text,
				   { { "language", given_value(given, "language") } },
				   .add_text = add_repository,
				   .columns = { "url", "full_name", "description" } };

	return listing_print(invocation, &listing, &lookup.findings, err);
}

const struct command github_command = {
	.name = "github",
	.args_usage = "QUERY...",
	.summary = "Search repositories on GitHub",
	.examples = EXAMPLES("ketch github --language c --sort stars sandbox"),
	.options = github_option_table,
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.run = run,
};
