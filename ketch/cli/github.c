#include "ketch/cli/commands.h"
#include "ketch/cli/flags.h"
#include "ketch/cli/listing.h"
#include "ketch/cli/tagging.h"
#include "ketch/ops/search/catalogs.h"

static const struct flag flag_language = { "language", FLAG_STRING, "NAME",
					   "Only in this language, such as rust" };
static const struct flag flag_sort = { "sort", FLAG_CHOICE, "KEY", "What to sort by",
				       .choices = github_sorts };
static const struct flag flag_order = { "order", FLAG_CHOICE, "ORDER", "Which way",
					.choices = github_orders };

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
	struct query query = {
		.text = text,
		.limit = flags_limit(invocation),
		.language = flag_value(invocation, &flag_language),
		.sort = flag_number(invocation, &flag_sort) > SORT_BEST_MATCH
				? flag_text(invocation, &flag_sort)
				: NULL,
		.ascending = flag_number(invocation, &flag_order) == ORDER_ASCENDING,
	};
	struct listing listing = { text,
				   { { "language", query.language } },
				   .add_text = add_repository,
				   .columns = { "url", "full_name", "description" } };
	AUTO(client) struct client client = { 0 };
	AUTO(tagger) struct tagger tagger = { 0 };
	AUTO(findings) struct findings findings = { 0 };

	if (!tagging_open(&tagger, invocation, err) ||
	    !client_open_for_providers(&client, &invocation->config, err) ||
	    !findings_ask(&client, provider_find(PROVIDES_REPOSITORIES, "github"), &query,
			  &findings, err))
		return false;
	tagger_note_hits(&tagger, HIT_REPOSITORY, findings.results);
	return listing_print(invocation, &listing, &findings, err);
}

const struct command github_command = {
	.name = "github",
	.args_usage = "QUERY...",
	.summary = "Search repositories on GitHub",
	.examples = EXAMPLES("ketch github --language c --sort stars sandbox"),
	.flags = FLAGS(&flag_limit, &flag_language, &flag_sort, &flag_order, &flag_minimal,
		       &flag_tag, FENCE_FLAGS),
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.run = run,
};
